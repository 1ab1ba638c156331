#pragma once
#include <filesystem>
#include <functional>
#include <glm/glm.hpp>
#include <span>

namespace crowdsim::render {

/// Reads a PNG or JPEG file from the top down, and holds only a row of it at a time unless it is interlaced. Calls
/// begin(size), and then row(pixels) until that returns false. Throws InputError.
void read_rows(const std::filesystem::path& file, const std::function<void(glm::ivec2)>& begin,
               const std::function<bool(std::span<const glm::u8vec4>)>& row);

/// Reads only its start.
glm::ivec2 size_of_image(const std::filesystem::path& file);

}  // namespace crowdsim::render
