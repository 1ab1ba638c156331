#include "sim/backend/behaviour_system.h"

#include <algorithm>

namespace crowdsim {

Director::Director(const World& world, const State& state, Processor& processor)
    : world_(world),
      processor_(processor),
      hazards_(world, state.behaviour.doors, state.counters.step / kStepsPerTick, processor),
      ids_(state.behaviour.conducts.size()) {
  if (!world.script.active()) return;
  view_ = world.script.view(world.targets, processor);
  view_.parties = processor(world.parties);
  view_.party_ids = static_cast<uint32_t>(world.parties.size());
  view_.seed = static_cast<uint32_t>(Random(world.seed, Purpose::kBehaviour, 0).bits());
  view_.conducts = processor.copy(state.behaviour.conducts);
  view_.desks = processor.copy(state.behaviour.desks);
  view_.customers = processor.copy(state.behaviour.customers);
  view_.roused = processor.copy(state.behaviour.roused);
  view_.counts = processor.allocate<uint32_t>(size_t{view_.desk_count()} * kDeskLanes);
  view_.bids = processor.allocate<uint64_t>(size_t{view_.target_count} * kDeskLanes, 0xFF);
  view_.posts = processor.allocate<Post>(world.parties.size());
  view_.haze = hazards_.haze();
  view_.tick = state.counters.step / kStepsPerTick;
  view_.events = state.behaviour.events;
  std::vector<uint32_t> last_used;
  for (const bool initial : world.script.initial()) last_used.push_back(initial ? kNone : view_.tick);
  view_.last_used = processor.copy(last_used);
}

void Director::before_step(uint32_t done, const DoorStates& shut) {
  for (const Script::Switch& change :
       std::ranges::equal_range(world_.script.switches(), done, {}, &Script::Switch::step))
    set_event(change.event, change.on);
  thinks_ = active() && (done + 1) % kStepsPerTick == 0;
  if (!thinks_) return;
  hazards_.next_tick(shut);
  view_.haze = hazards_.haze();
  ++view_.tick;
}

void Director::set_event(uint32_t event, bool on) {
  const uint64_t bit = uint64_t{1} << event;
  view_.events = on ? view_.events | bit : view_.events & ~bit;
}

void Director::set_conducts(uint32_t first_id, const std::vector<Conduct>& conducts) {
  if (active()) processor_.transfer(view_.conducts + first_id, conducts.data(), conducts.size());
}

std::vector<Desk> Director::desks() const { return processor_.fetch(view_.desks, view_.desk_count()); }

BehaviourState Director::save() const {
  if (!active()) return {};
  return {processor_.fetch(view_.conducts, ids_),
          desks(),
          processor_.fetch(view_.customers, world_.targets.customers),
          processor_.fetch(view_.roused, world_.start_steps.size()),
          view_.events,
          hazards_.doors()};
}

}  // namespace crowdsim
