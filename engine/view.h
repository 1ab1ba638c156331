#pragma once
#include "render/camera.h"
#include "render/palette.h"

namespace crowdsim::engine {

/// How the user looks at the simulation.
struct View {
  render::Camera camera;
  render::ColourBy colour = render::ColourBy::kSpeed;
  std::optional<uint32_t> floor;  ///< Nothing shows all.
  bool overlay_shown = true;
  bool wants_fit = true;  ///< Show the whole plan in the next frame.
};

}  // namespace crowdsim::engine
