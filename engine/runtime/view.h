#pragma once
#include <array>

#include "render/renderer.h"

namespace crowdsim::engine {

enum class Shot { kPlan, kOrbit, kStreet };

/// What the command line says about the picture.
struct ViewOptions {
  glm::ivec2 size{1600, 900};
  Shot shot = Shot::kPlan;
  std::optional<std::array<double, 3>> view;    ///< The centre's x and y and the width, in the plan's metres.
  std::optional<std::array<double, 2>> angles;  ///< As for Camera::set_angles().
  std::optional<render::ColourBy> colour;
  render::Layer layer = render::Layer::kNone;
  std::string floor;  ///< Empty shows all.
  std::optional<int> samples;
  bool allow_interop = true;
};

/// How the user looks at the simulation.
struct View {
  /// The camera must have its size. Throws InputError for a floor or a place that the plan does not have.
  void set_up(const ViewOptions& options, const Simulation& simulation, render::Renderer& renderer);
  void fit(render::Renderer& renderer);
  /// At eye level, among the people nearest to the camera's target, and along the longest free line there.
  void go_to_street(const Simulation& simulation, render::Renderer& renderer);

  render::Camera camera;
  render::Style style;
};

}  // namespace crowdsim::engine
