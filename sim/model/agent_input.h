#pragma once
#include "sim/geometry/walls.h"
#include "sim/model/person.h"

namespace crowdsim {

/// What a person knows at the start of a step, apart from their neighbours. The input of every law.
struct AgentInput {
  Vec velocity;
  Vec heading;      ///< The desired direction; zero for someone who stands.
  float speed = 0;  ///< Desired.
  float radius = 0;
  int32_t priority = 0;
  NearWalls walls;
  bool near_exit = false;
  int32_t flags = 0;  ///< Of the body after the step.

  [[nodiscard]] CROWDSIM_HOST_DEVICE bool stands_by_choice() const { return speed == 0 && (flags & kNoRoute) == 0; }
};

/// Where a neighbour stands, seen from the walker, in lattice units.
template <class F>
struct Offset {
  F x;
  F y;
  F square;
  decltype(F{} < F{}) in_range;
};

/// A push from a wall less the part that opposes `heading`. With it, a lone walker would stall before a narrow door.
CROWDSIM_HOST_DEVICE Vec without_braking(Vec push, Vec heading) {
  return push - heading * minimum(dot(push, heading), 0.F);
}

}  // namespace crowdsim
