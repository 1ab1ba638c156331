#include "sim/backend/flow_field_updater.h"

#include <algorithm>
#include <utility>

namespace crowdsim {

FlowFieldUpdater::FlowFieldUpdater(const World& world, const Hazards& hazards, const RouteState& state, Device& device)
    : world_(world),
      hazards_(hazards),
      device_(device),
      view_(world.navigation.view(device)),
      state_{{}, {}, state.steps_to_publish, state.steps_since_count} {
  std::vector<Goal> goals = world.navigation.goals();
  view_.twins = world.goals.twins();
  view_.unknown_doors = device(world.doors.unknown);
  view_.unknown_door_count = static_cast<uint32_t>(world.doors.unknown.size());
  const size_t own_goals = std::min<size_t>(view_.twins, goals.size());
  add_fields(std::span(goals).first(own_goals));
  informed_maps_ = cost_maps_.size();
  if (own_goals < goals.size()) add_fields(std::span(goals).subspan(own_goals));
  view_.goals = device.copy(goals);
  if (set_.fields.empty()) return;

  solver_ = device.make_solver(set_);
  resume(state.shown);
  publish();
  if (state.steps_to_publish > 0) resume(state.pending);
}

void FlowFieldUpdater::add_fields(std::span<Goal> goals) {
  const size_t first_map = cost_maps_.size();
  const Navigation& navigation = world_.navigation;
  const double fraction = world_.routing.dynamic_fraction;
  const bool has_dynamic = fraction > 0;
  const bool static_can_change = !navigation.fields().empty() && (!world_.doors.names.empty() || hazards_.any());
  view_.dynamic_fraction = has_dynamic ? static_cast<uint32_t>(std::lround(fraction * 65536)) : 0;
  if (has_dynamic || static_can_change) {
    const Raster& raster = *navigation.raster();
    if (first_map == 0) {
      set_.grid = raster.grid().view(device_);
      set_.ghost_links = raster.ghost_view(device_);
    }
    for (const CostMap& cost_map : navigation.cost_maps())
      cost_maps_.emplace_back(raster, cost_map, world_.walls(), world_.doors, device_, hazards_.any(),
                              navigation.doorways());
  }
  if (has_dynamic && first_map == 0) {
    set_.congestion =
        world_.density_grid.view(device_, view_.tiles, to_float(world_.routing.steps_between_counts) * kTimeStep);
    shown_density_ = device_.allocate<DensityNode>(set_.congestion.count);
  }
  for (const FlowField& field : navigation.fields()) {
    Goal& goal = goals[field.goal];
    const FlowDirection* open = device_(field.directions);
    const auto add = [&](const CongestionCost* congestion_costs) {
      originals_.push_back(&field);
      maps_of_fields_.push_back(first_map + field.cost_map);
      set_.fields.push_back({cost_maps_[maps_of_fields_.back()].device_cells(), congestion_costs, open,
                             device_.copy(field.times), device_.allocate<FlowDirection>(field.directions.size()),
                             device_.copy(field.directions)});
      return set_.fields.back().directions;
    };
    goal.static_field = static_can_change ? add(nullptr) : open;
    goal.dynamic_field = has_dynamic ? add(set_.congestion.congestion_costs) : nullptr;
  }
  for (uint32_t i = 0; i < goals.size(); ++i) {
    const FlowField* field = navigation.field_of(i);
    if (field == nullptr) continue;
    goals[i].static_field = goals[field->goal].static_field;
    goals[i].dynamic_field = goals[field->goal].dynamic_field;
  }
}

void FlowFieldUpdater::resume(const FieldConditions& conditions) {
  device_.transfer(set_.congestion.smoothed, conditions.density_nodes.data(), conditions.density_nodes.size());
  ShutDoors shut = conditions.shut;
  shut.resize(world_.doors.names.size());  // An obstacle may have added a door.
  begin(shut, conditions.tick, !conditions.density_nodes.empty());
}

void FlowFieldUpdater::begin(const ShutDoors& shut, uint32_t tick, bool recounted) {
  const HazardCost hazard_cost = hazards_.hazard_cost(std::exchange(state_.pending.tick, tick), tick);
  state_.pending.shut = shut;
  std::vector<std::vector<uint32_t>> changed;
  changed.reserve(cost_maps_.size());
  ShutDoors known = shut;
  for (const uint32_t door : world_.doors.unknown) known[door] = false;
  for (DynamicCostMap& cost_map : cost_maps_)
    changed.push_back(cost_map.update(changed.size() < informed_maps_ ? shut : known, hazard_cost));
  FieldJob job;
  for (uint32_t i = 0; i < set_.fields.size(); ++i) {
    if (recounted && set_.fields[i].congestion_costs != nullptr)
      job.add_anew(i, originals_[i]->sources, set_.grid.tiles);
    for (const uint32_t tile : changed[maps_of_fields_[i]]) job.changed.push_back(i * set_.grid.tiles + tile);
  }
  solver_->begin(job);
}

void FlowFieldUpdater::publish() {
  solver_->publish();
  state_.shown = state_.pending;
  device_.transfer(shown_density_, set_.congestion.smoothed, set_.congestion.count);
}

void FlowFieldUpdater::before_step(const ShutDoors& shut, const CrowdView& crowd) {
  if (!live()) return;
  if (state_.steps_to_publish > 0) {
    if (--state_.steps_to_publish > 0) {
      solver_->work(world_.routing.steps_per_job - 1);
    } else {
      publish();
    }
  }
  const bool has_dynamic = shown_density_ != nullptr;
  const bool due = (has_dynamic || hazards_.any()) && ++state_.steps_since_count > world_.routing.steps_between_counts;
  if (state_.steps_to_publish > 0 || (!due && shut == state_.shown.shut)) return;
  if (due) state_.steps_since_count = 1;
  if (due && has_dynamic) device_.count_people(set_.congestion, crowd);
  begin(shut, hazards_.hazard_field().tick, due && has_dynamic);
  state_.steps_to_publish = world_.routing.steps_per_job;
}

std::optional<std::vector<uint32_t>> FlowFieldUpdater::times_of(uint32_t goal) const {
  const FlowField* field = world_.navigation.field_of(goal);
  if (field == nullptr) return std::vector<uint32_t>{};
  // The static copy of a field comes first, if it has one, and that copy ignores congestion.
  const auto copy = static_cast<size_t>(std::ranges::find(originals_, field) - originals_.begin());
  if (copy == originals_.size() || set_.fields[copy].congestion_costs != nullptr) return field->times;
  if (state_.steps_to_publish > 0 && (state_.pending.shut != state_.shown.shut || hazards_.any())) return {};
  return device_.fetch(set_.fields[copy].times, field->times.size());
}

RouteState FlowFieldUpdater::save() const {
  RouteState state = state_;
  state.shown.density_nodes = device_.fetch(shown_density_, set_.congestion.count);
  state.pending.density_nodes = device_.fetch(set_.congestion.smoothed, set_.congestion.count);
  return state;
}

}  // namespace crowdsim
