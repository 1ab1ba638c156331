#include "sim/backend/host_systems.h"

#include <algorithm>

namespace crowdsim {

HostSystems::HostSystems(const World& world, const SimState& state, Device& device)
    : world_(world),
      device_(device),
      behaviour_system_(world, state, device),
      field_updater_(world, behaviour_system_.hazards(), state.routes, device),
      step_(state.counters.step),
      planned_for_(state.followers.planned_for),
      follower_count_(state.followers.by_id.empty() ? 0 : state.arrivals.size()),
      waypoint_count_(state.followers.waypoints.size()),
      waypoint_room_(follower_count_ == 0 ? 0 : 2 * waypoint_count_ + 4096),
      waypoints_(device.copy(state.followers.waypoints, waypoint_room_ - waypoint_count_)) {
  for (const DoorState& door : state.door_states) {
    shut_.push_back(door.shut != 0);
    if (door.refill != 0) metered_doors_ = static_cast<uint32_t>(shut_.size());
  }
  if (std::ranges::any_of(world.doors.events, [](const Doors::Event& event) { return event.refill.has_value(); }))
    metered_doors_ = static_cast<uint32_t>(shut_.size());
  const auto replan_count = std::ranges::count_if(state.followers.by_id, &PathFollower::needs_path);
  view_ = {world.walls().view(device.copy(state.door_states), device),
           field_updater_.view(),
           {device.copy(state.followers.by_id, follower_count_ - state.followers.by_id.size()), waypoints_,
            device.copy(std::vector{static_cast<uint32_t>(replan_count)})},
           static_cast<uint32_t>(Random(world.seed, Purpose::kStep, 0).bits()),
           world.boundary,
           device(world.start_steps),
           nullptr,
           nullptr,
           static_cast<uint32_t>(world.exits()),
           world.plan.floor_links().view(device),
           world.plan.atlas(),
           world.machine.active()};
}

StepFeatures HostSystems::features(const MeasureView& measure_view) const {
  return {.changing_routes = field_updater_.live() || !shut_.empty() || behaviour_system_.hazards().any(),
          .followers = has_followers(),
          .metered_doors = metered_doors_ > 0,
          .measurements = measure_view.any(),
          .spawns = !world_.spawns.empty(),
          .behaviour = behaviour_system_.active() || world_.goals.may_change(),
          .percepts = world_.machine.longest_search() > 0};
}

uint32_t HostSystems::begin_step() {
  behaviour_system_.begin_step(++step_);
  return step_;
}

void HostSystems::update_routes(const CrowdView& crowd) {
  for (const Doors::Event& event : std::ranges::equal_range(world_.doors.events, step_ - 1, {}, &Doors::Event::step)) {
    if (event.shut) set_door(event.door, *event.shut);
    if (event.refill) set_refill(event.door, *event.refill);
  }
  behaviour_system_.spread_hazards(step_, shut_);
  field_updater_.before_step(shut_, crowd);
}

void HostSystems::set_door(uint32_t door, bool shut) {
  const int32_t word = shut ? 1 : 0;
  device_.transfer(&view_.walls.door_states[door].shut, &word, 1);
  shut_[door] = shut;
}

bool HostSystems::set_refill(uint32_t door, int64_t refill) {
  if (door >= metered_doors_) return false;
  device_.transfer(&view_.walls.door_states[door].refill, &refill, 1);
  return true;
}

bool HostSystems::paths_wanted() const {
  return follower_count_ > 0 && (planned_for_ != shut_ || device_.fetch(view_.followers.replan_count, 1).front() > 0);
}

Followers HostSystems::followers() const {
  return {device_.fetch(view_.followers.followers, follower_count_), device_.fetch(waypoints_, waypoint_count_),
          planned_for_};
}

bool HostSystems::set_followers(const Followers& followers) {
  if (followers.by_id.size() != follower_count_ || followers.waypoints.size() > waypoint_room_) return false;
  const auto replan_count = static_cast<uint32_t>(std::ranges::count_if(followers.by_id, &PathFollower::needs_path));
  waypoint_count_ = followers.waypoints.size();
  planned_for_ = followers.planned_for;
  device_.transfer(view_.followers.followers, followers.by_id.data(), follower_count_);
  device_.transfer(waypoints_, followers.waypoints.data(), waypoint_count_);
  device_.transfer(view_.followers.replan_count, &replan_count, 1);
  return true;
}

void HostSystems::save(SimState& state) const {
  state.door_states = device_.fetch(view_.walls.door_states, shut_.size());
  state.routes = field_updater_.save();
  state.followers = followers();
  state.behaviour = behaviour_system_.save();
}

}  // namespace crowdsim
