// What stands behind a Simulation.
#pragma once
#include "sim/api/internal.h"
#include "sim/api/export_buffers.h"
#include "sim/backend/path_planner.h"
#include "sim/backend/host_systems.h"

namespace crowdsim {

struct Parts {
  /// Without a maker, `wanted` chooses the back end.
  Parts(const Scenario& scenario, const Compute& wanted, BackendMaker maker = {});

  static Parts& of(Simulation& simulation) { return *simulation.parts_; }
  static const Parts& of(const Simulation& simulation) { return *simulation.parts_; }
  static Simulation wrapped(std::unique_ptr<Parts> parts) { return Simulation(std::move(parts)); }

  /// The old back end goes only once the new one exists, so a failure loses nothing.
  void restart(const State& state, Readings readings, const Model& new_model, const Compute& new_compute);
  /// A restart from the present state, after `change`.
  void restart(const std::function<void(State&)>& change);
  /// A restart with other doors and obstacles.
  void replace_doors(Doors doors);

  Guide& guide();
  /// Finds paths for the first `most` who need one, and hands the errands to the back end.
  void plan(Errands errands, size_t most);
  /// Does what is due before the next step, and returns how many steps may be taken before it is called again.
  int attend();

  /// Makes the mirror on first use.
  Mirror& reflected();
  /// What follows waits for the work on the caller's stream.
  void follow_caller() const;
  /// After people have changed: brings the mirror up to date, and makes the caller's stream wait for that.
  void publish() const;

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
  std::optional<Mirror> mirror;  ///< Before the back end, which reads it.
  std::optional<void*> stream;
  std::unique_ptr<Backend> backend;
  std::optional<Guide> lazy_guide;
  std::optional<RegionIndex> lazy_floor;
};

}  // namespace crowdsim
