#pragma once
#include "sim/behaviour/attributes.h"
#include "sim/behaviour/state_machine.h"
#include "sim/measure/setup.h"
#include "sim/nav/density_grid.h"
#include "sim/step/state.h"
#include "sim/step/walk.h"

namespace crowdsim {

/// A crowd of the scenario, ready to be placed.
struct CompiledCrowd {
  std::string name;   ///< May be empty.
  std::string label;  ///< "crowd 'staff'", or "crowd 2".
  std::string place;
  AttributeSampler attributes;
  std::optional<Region> area;  ///< Nothing for a crowd that is listed person by person.
  uint64_t count = 0;
  uint32_t level = 0;
  bool is_source = false;
  std::vector<uint32_t> omitted{};  ///< Ids, ascending. `count` includes them.
};

/// A hazard, with the route cells in which it starts.
struct HazardSource {
  Hazard hazard;
  std::vector<uint32_t> seeds;
};

/// When routes are brought up to date. It follows from the scenario alone, since it changes results.
struct Routing {
  double dynamic_fraction = 0;
  int32_t steps_per_job = 0;
  int32_t steps_between_counts = 0;
};

/// All that a scenario fixes, checked and put in the form that the step reads.
struct World {
  /// Solves the routes on `device`. Throws InputError.
  World(const Scenario& scenario, Device& device);

  /// What the step feels.
  [[nodiscard]] const WallIndex& walls() const { return own_walls ? *own_walls : plan.walls(); }
  [[nodiscard]] size_t exits() const { return goals.exit_names().size(); }
  /// Those who start in the plan or enter it.
  [[nodiscard]] size_t people() const { return start.bodies.size() + spawns.size(); }
  /// The walls for these doors.
  [[nodiscard]] WallIndex walls_with(const Doors& all_doors) const;

  std::string name;
  uint64_t seed;
  Plan plan;
  PeriodicBoundary boundary;
  Doors doors;
  std::optional<WallIndex> own_walls;  ///< If doors or a seam make them differ from the plan's.
  GoalTable goals;
  StateMachine machine;
  std::vector<CompiledCrowd> crowds;
  std::optional<AttributeSampler> default_crowd;  ///< Of those who are added to a plan that has no crowd.
  Targets targets;
  std::vector<Region> zones;
  std::optional<double> route_cell;
  std::optional<GroundImage> ground;
  Navigation navigation;
  std::vector<HazardSource> hazards;
  Routing routing;
  DensityGrid density_grid;
  SimState start;
  std::vector<PendingSpawn> spawns;   ///< By step, then id.
  std::vector<uint32_t> start_steps;  ///< Per id, as far as the last who waits: when pre-movement ends.
  std::vector<Group> groups;          ///< Per id, as far as the last who is in a group.
  uint32_t last_due = 0;              ///< By this step, all that the scenario times is due to have begun.
  MeasureSetup measure_setup;
  std::vector<std::string> warnings;
};

}  // namespace crowdsim
