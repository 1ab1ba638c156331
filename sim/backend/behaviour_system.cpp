#include "sim/backend/behaviour_system.h"

#include <algorithm>

#include "sim/step/stages.h"

namespace crowdsim {

BehaviourSystem::BehaviourSystem(const World& world, const SimState& state, Device& device)
    : world_(world),
      device_(device),
      hazards_(world, state.behaviour.doors, ticks_after(state.counters.step), device),
      ids_(state.behaviour.records.size()) {
  if (!world.machine.active()) return;
  view_ = world.machine.view(world.targets, device);
  view_.groups = device(world.groups);
  view_.grouped_ids = static_cast<uint32_t>(world.groups.size());
  view_.seed = static_cast<uint32_t>(Random(world.seed, Purpose::kBehaviour, 0).bits());
  view_.records = device.copy(state.behaviour.records);
  const BehaviourState& behaviour = state.behaviour;
  view_.percepts = device.copy(behaviour.percepts, percept_count() - behaviour.percepts.size());
  view_.met = device.copy(behaviour.met, ids_ * view_.met_words - behaviour.met.size());
  view_.queue_states = device.copy(state.behaviour.queue_states);
  view_.customers = device.copy(state.behaviour.customers);
  view_.leases = device.copy(state.behaviour.leases);
  view_.alarmed_at = device.copy(state.behaviour.alarmed_at);
  view_.counts = device.allocate<uint32_t>(size_t{view_.queue_count()} * kQueueCounts);
  view_.bids = device.allocate<uint64_t>(size_t{view_.target_count} * kQueueShards, 0xFF);
  view_.member_snapshots = device.allocate<MemberSnapshot>(world.groups.size());
  view_.hazard_field = hazards_.hazard_field();
  view_.tick = ticks_after(state.counters.step);
  view_.events = state.behaviour.events;
  std::vector<uint32_t> last_used;
  for (const bool initial : world.machine.initial()) last_used.push_back(initial ? kNone : view_.tick);
  view_.last_used = device.copy(last_used);
}

void BehaviourSystem::begin_step(uint32_t step) {
  for (const StateMachine::Switch& change :
       std::ranges::equal_range(world_.machine.switches(), step - 1, {}, &StateMachine::Switch::step))
    set_event(change.event, change.on);
  if (active()) view_.tick = coming_tick(step);
}

void BehaviourSystem::spread_hazards(uint32_t step, const ShutDoors& shut) {
  if (!active() || !ends_tick(step)) return;
  hazards_.next_tick(shut);
  view_.hazard_field = hazards_.hazard_field();
}

void BehaviourSystem::set_event(uint32_t event, bool on) {
  const uint64_t bit = uint64_t{1} << event;
  view_.events = on ? view_.events | bit : view_.events & ~bit;
}

void BehaviourSystem::set_records(uint32_t first_id, const std::vector<BehaviourRecord>& records) {
  if (active()) device_.transfer(view_.records + first_id, records.data(), records.size());
}

std::vector<QueueState> BehaviourSystem::queue_states() const {
  return device_.fetch(view_.queue_states, view_.queue_count());
}

BehaviourState BehaviourSystem::save() const {
  if (!active()) return {};
  return {device_.fetch(view_.records, ids_),
          queue_states(),
          device_.fetch(view_.customers, world_.targets.customers),
          device_.fetch(view_.alarmed_at, world_.start_steps.size()),
          view_.events,
          hazards_.doors(),
          device_.fetch(view_.percepts, percept_count()),
          device_.fetch(view_.met, ids_ * view_.met_words),
          device_.fetch(view_.leases, world_.targets.leases)};
}

}  // namespace crowdsim
