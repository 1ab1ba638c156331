// This lays out the spots on which people stand in a place.
#pragma once
#include "sim/behaviour/tables.h"
#include "sim/plan/plan.h"

namespace crowdsim {

/// A spot keeps this many metres from a wall.
inline constexpr float kStandingRoom = 0.2F;

struct Spots {
  SpotGrid grid;
  /// Seats are in the order of their distance from the front. Other spots follow a curve that keeps neighbours
  /// together.
  std::vector<Point> points;
};

/// Lays at least one spot over the area of a place.
Spots spots_of(const Place& place, const Region& area, const Plan& plan);

}  // namespace crowdsim
