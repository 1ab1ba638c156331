#include "sim/backend/host_systems.h"

#include <algorithm>

namespace crowdsim {

Scenery::Scenery(const World& world, const State& state, Processor& processor)
    : world_(world),
      processor_(processor),
      director_(world, state, processor),
      router_(world, director_.hazards(), state.routes, processor),
      step_(state.counters.step),
      planned_for_(state.errands.planned_for),
      errand_count_(state.errands.by_id.empty() ? 0 : state.arrivals.size()),
      waypoint_count_(state.errands.waypoints.size()),
      waypoint_room_(errand_count_ == 0 ? 0 : 2 * waypoint_count_ + 4096),
      waypoints_(processor.copy(state.errands.waypoints, waypoint_room_ - waypoint_count_)) {
  for (const Gate& gate : state.gates) {
    shut_.push_back(gate.shut != 0);
    if (gate.refill != 0) metered_doors_ = static_cast<uint32_t>(shut_.size());
  }
  if (std::ranges::any_of(world.doors.events, [](const Doors::Event& event) { return event.refill.has_value(); }))
    metered_doors_ = static_cast<uint32_t>(shut_.size());
  const auto astray = std::ranges::count_if(state.errands.by_id, &Errand::needs_path);
  view_ = {world.walls().view(processor.copy(state.gates), processor),
           router_.view(),
           {processor.copy(state.errands.by_id, errand_count_ - state.errands.by_id.size()), waypoints_,
            processor.copy(std::vector{static_cast<uint32_t>(astray)})},
           static_cast<uint32_t>(Random(world.seed, Purpose::kStep, 0).bits()),
           world.seam,
           processor(world.start_steps),
           nullptr,
           nullptr,
           static_cast<uint32_t>(world.exits()),
           world.plan.joins().view(processor),
           world.plan.sheets(),
           world.script.active()};
}

void Scenery::before_step(const CrowdView& crowd) {
  for (const Doors::Event& event : std::ranges::equal_range(world_.doors.events, step_, {}, &Doors::Event::step)) {
    if (event.shut) set_door(event.door, *event.shut);
    if (event.refill) set_refill(event.door, *event.refill);
  }
  director_.before_step(step_++, shut_);
  router_.before_step(shut_, crowd);
}

void Scenery::set_door(uint32_t door, bool shut) {
  const int32_t word = shut ? 1 : 0;
  processor_.transfer(&view_.walls.gates[door].shut, &word, 1);
  shut_[door] = shut;
}

bool Scenery::set_refill(uint32_t door, int64_t refill) {
  if (door >= metered_doors_) return false;
  processor_.transfer(&view_.walls.gates[door].refill, &refill, 1);
  return true;
}

bool Scenery::paths_wanted() const {
  return errand_count_ > 0 && (planned_for_ != shut_ || processor_.fetch(view_.errands.astray, 1).front() > 0);
}

Errands Scenery::errands() const {
  return {processor_.fetch(view_.errands.errands, errand_count_), processor_.fetch(waypoints_, waypoint_count_),
          planned_for_};
}

bool Scenery::set_errands(const Errands& errands) {
  if (errands.by_id.size() != errand_count_ || errands.waypoints.size() > waypoint_room_) return false;
  const auto astray = static_cast<uint32_t>(std::ranges::count_if(errands.by_id, &Errand::needs_path));
  waypoint_count_ = errands.waypoints.size();
  planned_for_ = errands.planned_for;
  processor_.transfer(view_.errands.errands, errands.by_id.data(), errand_count_);
  processor_.transfer(waypoints_, errands.waypoints.data(), waypoint_count_);
  processor_.transfer(view_.errands.astray, &astray, 1);
  return true;
}

void Scenery::save(State& state) const {
  state.gates = processor_.fetch(view_.walls.gates, shut_.size());
  state.routes = router_.save();
  state.errands = errands();
  state.behaviour = director_.save();
}

}  // namespace crowdsim
