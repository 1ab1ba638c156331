#include <algorithm>

#include "sim/api/impl.h"

namespace crowdsim {

struct SnapshotData {
  uint64_t scenario_hash;
  SimState state;
  MeasureSums sums;
  Model model;
  std::shared_ptr<const Doors> changed_doors;
  std::vector<Vec> desired_velocities;
  RunLog log;
};

namespace {

template <class... T>
size_t bytes_in(const std::vector<T>&... lists) {
  return ((lists.size() * sizeof(T)) + ...);
}

}  // namespace

uint64_t Snapshot::step() const { return data_->state.counters.step; }

size_t Snapshot::bytes() const {
  const auto& [key, state, sums, model, doors, steering, log] = *data_;
  const BehaviourState& behaviour = state.behaviour;
  size_t bytes =
      sizeof(SnapshotData) +
      bytes_in(state.bodies, state.minds, state.leaving_bodies, state.leaving_minds, state.arrivals, state.exit_counts,
               state.spawn_steps, state.door_states, state.routes.shown.density_nodes,
               state.routes.pending.density_nodes, state.followers.by_id, state.followers.waypoints, behaviour.records,
               behaviour.queue_states, behaviour.customers, behaviour.alarmed_at, behaviour.percepts, behaviour.met,
               behaviour.leases, sums.crossings, sums.areas, sums.map_now, sums.map, sums.pressures, steering,
               log.added, log.first_steered, log.stall.least_way_left, log.stall.visited, log.timeline.samples());
  for (const Timeline::Sample& sample : log.timeline.samples())
    bytes += bytes_in(sample.exit_counts, sample.areas, sample.states);
  return bytes;
}

Snapshot Simulation::save() const {
  SnapshotData data{impl_->scenario_hash,
                    impl_->backend->save(),
                    impl_->backend->measure_sums(),
                    model(),
                    impl_->changed_doors,
                    impl_->desired_velocities(),
                    impl_->log};
  data.state.bodies.shrink_to_fit();
  data.state.minds.shrink_to_fit();
  Snapshot snapshot;
  snapshot.data_ = std::make_shared<const SnapshotData>(std::move(data));
  return snapshot;
}

void Simulation::restore(const Snapshot& snapshot) {
  const SnapshotData& data = *snapshot.data_;
  if (data.scenario_hash != impl_->scenario_hash)
    throw InputError(impl_->world.name, "the snapshot is of another scenario, model, seed or number of people");
  impl_->exchange_doors(data.changed_doors,
                        [&] { impl_->rebuild_backend(data.state, data.sums, data.model, impl_->compute); });
  impl_->set_desired_velocities(data.desired_velocities);
  impl_->take_log(data.log);
}

}  // namespace crowdsim
