#pragma once
#include <optional>

#include "sim/core/vec.h"

namespace crowdsim::render {

enum class ColourBy { kSpeed, kGoal, kState, kClothes };
/// What is painted on the floor.
enum class Layer { kNone, kDensity, kTrails, kTravelTime, kSight };

/// What is drawn.
struct Style {
  ColourBy colour = ColourBy::kSpeed;
  Layer layer = Layer::kNone;
  std::optional<uint32_t> floor{};  ///< Nothing shows all.
  bool people = true;
  bool hazards = true;
  float wall_height = 1;             ///< A factor.
  std::optional<float> spread{};     ///< The factor on the heights of floors. Default: enough to look between them.
  uint32_t goal = 0;                 ///< Whose travel time is shown.
  std::optional<Point> viewpoint{};  ///< From which sight is shown. Default: the middle of the view.
};

}  // namespace crowdsim::render
