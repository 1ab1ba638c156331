#pragma once
#include "sim/geometry/walls.h"
#include "sim/model/person.h"

namespace crowdsim {

/// This is the input of every movement model: what a person knows at the start of a step, apart from their neighbours.
/// It is in SI units.
struct AgentInput {
  Vec velocity;
  Vec heading;      ///< This is the desired direction. It is zero for someone who stands.
  float speed = 0;  ///< This is the desired speed.
  float radius = 0;
  int32_t priority = 0;
  NearWalls walls;
  bool near_exit = false;
  int32_t flags = 0;  ///< The body will have these flags after the step.

  [[nodiscard]] CROWDSIM_HOST_DEVICE bool stands_by_choice() const { return speed == 0 && (flags & kNoRoute) == 0; }
};

/// An offset gives a neighbour's position relative to the agent, and its squared length, in fixed-point units.
template <class F>
struct Offset {
  F x;
  F y;
  F square;
  decltype(F{} < F{}) in_range;
};

/// Removes from a wall's push the part that opposes `heading`. That part would stall a lone person in front of a narrow
/// door.
CROWDSIM_HOST_DEVICE Vec without_braking(Vec push, Vec heading) {
  return push - heading * minimum(dot(push, heading), 0.F);
}

}  // namespace crowdsim
