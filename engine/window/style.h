// The panels get their style, their font and the gallery's pictures from here.
#pragma once
#include <span>

namespace crowdsim::engine {

/// Sets ImGui's font, sizes and colours, so that the panels take `scale` times their usual number of pixels. One unit
/// of the window's coordinates has `density` pixels.
void apply_style(float scale, float density);

/// Returns the bytes of a JPEG file that has a picture of each built-in scene, one below the other.
std::span<const unsigned char> gallery_pictures();

}  // namespace crowdsim::engine
