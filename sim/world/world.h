#pragma once
#include "sim/measure/instruments.h"
#include "sim/step/state.h"
#include "sim/step/walk.h"
#include "sim/world/traits.h"

namespace crowdsim {

/// A crowd of the scenario, ready to be placed.
struct Group {
  std::string name;   ///< May be empty.
  std::string label;  ///< "crowd 'staff'", or "crowd 2".
  std::string place;
  Traits traits;
  std::optional<Region> area;  ///< Nothing for a crowd that is listed person by person.
  uint64_t count = 0;
};

/// All that a scenario fixes, checked and put in the form that the step reads.
struct World {
  /// Throws InputError.
  explicit World(const Scenario& scenario);

  /// The arrival pointers are left for the back end to fill.
  template <class Place>
  [[nodiscard]] StepView view(Place& place) const {
    return {(ring_walls ? *ring_walls : plan.walls()).view(place), navigation.view(place),
            static_cast<uint32_t>(Random(seed, Purpose::kStep, 0).bits()), seam, place(start_steps)};
  }

  std::string name;
  uint64_t seed;
  Plan plan;
  Seam seam;
  std::optional<WallIndex> ring_walls;  ///< What the step feels of a periodic plan, which is open at both ends.
  GoalTable goals;
  std::vector<Group> groups;
  std::vector<Region> exits;
  Navigation navigation;
  State start;
  std::vector<Entrant> entrants;      ///< By step, then id.
  std::vector<uint32_t> start_steps;  ///< Per id, as far as the last who waits: when pre-movement ends.
  uint32_t last_start = 0;            ///< Everyone is due to have entered and set off by this step.
  Instruments instruments;
  std::vector<std::string> warnings;
};

}  // namespace crowdsim
