#pragma once
#include <filesystem>

#include "render/gl.h"

namespace crowdsim::render {

/// Returns the current framebuffer's pixels, row by row from the bottom.
std::vector<glm::u8vec3> read_pixels(glm::ivec2 size);

/// Saves the current framebuffer as a PNG file, which is replaced whole or not at all. Throws MachineError if it
/// cannot.
void save_screenshot(const std::filesystem::path& file, glm::ivec2 size);

}  // namespace crowdsim::render
