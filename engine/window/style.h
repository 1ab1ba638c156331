// The look of the panels, and the files that it needs.
#pragma once
#include <span>

namespace crowdsim::engine {

/// Sets ImGui's font, sizes and colours.
void apply_style(float scale);

/// A JPEG file with a picture of each built-in scene, one below the other.
std::span<const unsigned char> gallery_pictures();

}  // namespace crowdsim::engine
