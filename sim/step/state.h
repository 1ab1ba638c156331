#pragma once
#include <vector>

#include "sim/behaviour/record.h"
#include "sim/nav/path_follower.h"
#include "sim/nav/route_state.h"

namespace crowdsim {

/// The numbers that a step updates. They live where the people do, so a GPU steps without asking the host.
struct StepCounters {
  uint32_t step = 0;
  uint32_t slots = 0;    ///< In use in the people's arrays, those marked kGone included.
  uint32_t entered = 0;  ///< Of the world's entrants.
  uint32_t deferred = 0;
  uint32_t first_waiting = 0;  ///< Every entrant before this one has entered.
};

/// Everything that changes as a simulation runs, in a form that any back end can take over.
struct SimState {
  StepCounters counters;
  std::vector<Body> bodies;  ///< In any order.
  std::vector<Mind> minds;
  std::vector<ArrivalRecord> arrivals;  ///< Per id.
  std::vector<uint32_t> exit_counts;    ///< As in StepView.
  std::vector<uint32_t> entry_steps;    ///< Per entrant; 0 until they enter.
  std::vector<DoorState> door_states{};
  RouteState routes{};
  Followers followers{};
  BehaviourState behaviour{};
  size_t spare = 0;  ///< So many of the last ids are not given out yet, and a back end keeps a slot for each.

  /// The slots that a back end needs, in a world with so many entrants.
  [[nodiscard]] size_t capacity(size_t spawns) const { return bodies.size() + spawns - counters.entered + spare; }
  /// Lengthens or shortens all that is held per id.
  void set_spare(size_t ids);
  /// Frees the slots of those who have arrived.
  void drop_gone();
  /// kNone for those who are not in the plan.
  [[nodiscard]] std::vector<uint32_t> slots_by_id() const;
  [[nodiscard]] uint64_t hash() const;
};

/// Someone who enters after the start.
struct PendingSpawn {
  Body body;
  Mind mind;
  uint32_t step;
};

/// Sums over those in the plan. Speeds are in kVelocityUnit, so that the order of adding cannot matter.
struct SpeedSums {
  int64_t people = 0;
  int64_t speed = 0;
  int64_t forward_speed = 0;
  int64_t no_route = 0;

  CROWDSIM_HOST_DEVICE SpeedSums operator+(const SpeedSums& other) const {
    return {people + other.people, speed + other.speed, forward_speed + other.forward_speed, no_route + other.no_route};
  }
};

CROWDSIM_HOST_DEVICE SpeedSums speed_sums_of(const Body& body) {
  if (is_gone(body)) return {};
  const Vec velocity = unpack_pair(body.velocity);
  return {1, rounded_product(length(velocity), 1.F), rounded_product(dot(velocity, heading_of(body)), 1.F),
          (body.packed & kNoRoute) != 0 ? 1 : 0};
}

}  // namespace crowdsim
