#pragma once
#include "crowdsim/simulation.h"
#include "sim/api/export_buffers.h"
#include "sim/api/run_log.h"
#include "sim/backend/host_systems.h"
#include "sim/backend/path_planner.h"

namespace crowdsim {

/// This is what stands behind a Simulation: the compiled scenario, the back end that steps it, and the host's records.
struct Simulation::Impl {
  /// With a batcher, the steps run in its ensemble. Otherwise `wanted` chooses the back end.
  Impl(const Scenario& scenario, const Compute& wanted, Batcher* ensemble_batcher);

  static Impl& of(const Simulation& simulation) { return *simulation.impl_; }

  /// Builds a back end for `state`. The old one goes only once the new one exists, so a failure loses nothing.
  void rebuild_backend(const SimState& state, MeasureSums sums, const Model& new_model, const Compute& new_compute);
  /// Builds a back end for the present state, after `change`.
  void rebuild_backend(const std::function<void(SimState&)>& change);
  /// Builds a back end for `state`, with measurements and a log that begin anew.
  void start_from(const SimState& state, const Model& new_model);
  /// Goes on with the log that belongs to the state that has just been put into the back end.
  void take_log(RunLog other);
  /// Gives the world other doors and obstacles, or the scenario's own for null. `rebuild` must then build a back end
  /// for them. If that throws, the old ones come back.
  void exchange_doors(std::shared_ptr<const Doors> doors, const std::function<void()>& rebuild);
  /// Goes on from the present state with other doors and obstacles.
  void replace_doors(Doors doors);

  PathPlanner& path_planner();
  /// Finds paths for the first `most` who need one, and hands the followers to the back end.
  void plan(Followers followers, size_t most);
  /// Plans the paths that are due, and returns how many steps may be taken before it is called again.
  int replan_if_due();
  /// Does the same for the timeline's samples.
  int sample_if_due() { return log.timeline.before_steps(*backend, world.measure_setup.interval); }

  /// Makes the buffers on first use.
  ExportBuffers& export_buffers();
  /// Returns each id's desired velocity, which is NaN for those who are not steered. It is empty if nobody ever was.
  [[nodiscard]] std::vector<Vec> desired_velocities() const;
  /// Replaces them all. Ids beyond the list are not steered.
  void set_desired_velocities(std::vector<Vec> velocities);
  /// Makes the work that follows wait for that on the caller's stream.
  void follow_caller() const;
  /// Brings arrays() up to date after people have changed, and makes the caller's stream wait for that.
  void update_arrays() const;

  /// Returns how many ids have been given out.
  [[nodiscard]] size_t ids() const { return backend->ids() - backend->spare(); }
  /// Throws InputError unless the id, counted from 1, has been given out.
  void require_id(uint32_t id) const;
  /// Returns the floor, or throws InputError if there is none of that number.
  [[nodiscard]] uint32_t checked_floor(uint32_t floor) const;
  /// Returns the position in fixed-point units, or nothing if it lies outside the walkable area.
  std::optional<Point> walkable_point(Position position, uint32_t floor);

  Model model;
  Model scenario_model = model;
  Compute compute;
  World world;
  uint64_t scenario_hash;  ///< A snapshot fits every simulation that has the same.
  Batcher* batcher;
  size_t scenario_door_count = world.doors.names.size();
  std::shared_ptr<const Doors> scenario_doors;  ///< These are kept once obstacles have been added or moved.
  std::shared_ptr<const Doors> changed_doors;  ///< They equal the world's, and are null while those are the scenario's.
  std::optional<ExportBuffers> exports;        ///< They must outlive the back end, which reads them.
  std::optional<void*> stream;
  std::unique_ptr<Backend> backend;
  RunLog log;
  /// The state was replaced by one of each of these steps in turn. A trajectory learns from them that time went back.
  std::vector<uint32_t> restored_steps;
  bool stalled = false;  ///< The last run() ended in a stall.
  std::optional<PathPlanner> lazy_planner;
  std::optional<RegionIndex> lazy_floor;
  std::optional<Layout> lazy_layout;
};

}  // namespace crowdsim
