#pragma once
#include "sim/plan/plan.h"

namespace crowdsim {

/// A world's doors and obstacles, which differ only in name, and what the scenario does with them.
struct Doors {
  struct Event {
    uint32_t step;
    uint32_t door;
    std::optional<bool> shut;
    std::optional<int64_t> refill;

    void apply_to(DoorState& door_state) const {
      if (shut) door_state.shut = *shut ? 1 : 0;
      if (refill) door_state.refill = *refill;
    }
  };

  /// Throws InputError.
  void add(const Door& door, const Plan& plan);
  /// Gives the one of that name the area of `door`. Throws InputError.
  void move(const Door& door, const Plan& plan);
  /// Throws InputError for an unknown name.
  [[nodiscard]] uint32_t index_of(const std::string& name) const;

  std::vector<std::string> names;
  std::vector<Region> regions;
  std::vector<DoorState> door_states;  ///< At the start.
  std::vector<Event> events;           ///< In order.
};

/// The refill of a door that lets `flow` people a second pass; infinity means no limit. Throws InputError.
int64_t refill_for(double flow, const std::string& place = "");

}  // namespace crowdsim
