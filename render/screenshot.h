#pragma once
#include <filesystem>

#include "render/gl.h"

namespace crowdsim::render {

/// The current framebuffer's pixels, row by row from the bottom.
std::vector<glm::u8vec3> read_pixels(glm::ivec2 size);

/// Saves the current framebuffer as a PNG file. Throws MachineError.
void save_screenshot(const std::filesystem::path& file, glm::ivec2 size);
/// The same for pixels in that order.
void save_png(const std::filesystem::path& file, const std::vector<glm::u8vec3>& pixels, glm::ivec2 size);

}  // namespace crowdsim::render
