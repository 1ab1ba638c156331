#pragma once
#include <functional>

#include "sim/model/person.h"
#include "sim/plan/plan.h"

namespace crowdsim {

/// This asks for `count` positions in `area`, for bodies of `radius` metres.
struct PlacementRequest {
  const Region& area;
  float radius;
  uint64_t count;
  uint64_t seed;
  std::function<bool(Point)> allowed{};  ///< If this is set, only positions that it accepts are used.
};

/// Spreads bodies evenly over an area, on a jittered hexagonal grid. They are clear of walls, of each other and of
/// `present`. Returns fewer than were asked for only if no more fit, and asking for that number then succeeds.
std::vector<Point> place_agents(const Plan& plan, const WallView& walls, const PlacementRequest& request,
                                const std::vector<Body>& present);

/// Returns an upper bound on the number of bodies that fit, from only the region's area and perimeter.
uint64_t packing_bound(const Region& area, float radius);

}  // namespace crowdsim
