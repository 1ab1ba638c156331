#pragma once
#include <functional>

#include "sim/model/person.h"
#include "sim/plan/plan.h"

namespace crowdsim {

struct PlacementRequest {
  const Region& area;
  float radius;
  uint64_t count;
  uint64_t seed;
  std::function<bool(Point)> allowed{};  ///< Optional.
};

/// Spreads bodies evenly over an area, clear of walls, of each other and of `present`. Returns fewer than asked only
/// if no more fit, and asking for that number then succeeds.
std::vector<Point> place(const Plan& plan, const WallView& walls, const PlacementRequest& request,
                         const std::vector<Body>& present);

/// No more than this many fit, without looking at the area's shape.
uint64_t packing_bound(const Region& area, float radius);

}  // namespace crowdsim
