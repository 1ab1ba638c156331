// What stands behind a Simulation.
#pragma once
#include "sim/api/export_buffers.h"
#include "sim/api/internal.h"
#include "sim/backend/host_systems.h"
#include "sim/backend/path_planner.h"

namespace crowdsim {

struct Impl {
  /// Without a maker, `wanted` chooses the back end.
  Impl(const Scenario& scenario, const Compute& wanted, BackendMaker maker = {});

  static Impl& of(Simulation& simulation) { return *simulation.impl_; }
  static const Impl& of(const Simulation& simulation) { return *simulation.impl_; }
  static Simulation wrapped(std::unique_ptr<Impl> impl) { return Simulation(std::move(impl)); }

  /// The old back end goes only once the new one exists, so a failure loses nothing.
  void rebuild_backend(const SimState& state, MeasureSums measure_sums, const Model& new_model,
                       const Compute& new_compute);
  /// A restart from the present state, after `change`.
  void rebuild_backend(const std::function<void(SimState&)>& change);
  /// A restart with other doors and obstacles.
  void replace_doors(Doors doors);

  PathPlanner& path_planner();
  /// Finds paths for the first `most` who need one, and hands the errands to the back end.
  void plan(Followers followers, size_t most);
  /// Does what is due before the next step, and returns how many steps may be taken before it is called again.
  int replan_if_due();

  /// Makes the mirror on first use.
  ExportBuffers& export_buffers();
  /// What follows waits for the work on the caller's stream.
  void follow_caller() const;
  /// After people have changed: brings the mirror up to date, and makes the caller's stream wait for that.
  void update_arrays() const;

  /// Those given out so far.
  [[nodiscard]] size_t ids() const { return backend->ids() - backend->spare(); }
  /// Throws InputError unless it is one of them, counted from 1.
  void require_id(uint32_t id) const;
  /// Throws InputError for an unknown floor.
  [[nodiscard]] uint32_t checked_floor(uint32_t floor) const;
  /// Nothing outside the walkable area.
  std::optional<Point> spot(Position position, uint32_t floor);

  Model model;
  Compute compute;
  World world;
  size_t scenario_doors = world.doors.names.size();  ///< The rest were added.
  BackendMaker make_backend;
  std::optional<ExportBuffers> exports;  ///< Before the back end, which reads it.
  std::optional<void*> stream;
  std::unique_ptr<Backend> backend;
  std::optional<PathPlanner> lazy_planner;
  std::optional<RegionIndex> lazy_floor;
};

}  // namespace crowdsim
