#include "sim/backend/flow_field_updater.h"

#include <algorithm>
#include <utility>

namespace crowdsim {

Router::Router(const World& world, const Hazards& hazards, const RouteState& state, Processor& processor)
    : world_(world),
      hazards_(hazards),
      processor_(processor),
      view_(world.navigation.view(processor)),
      state_{{}, {}, state.steps_to_show, state.steps_since_count} {
  std::vector<Goal> goals = world.navigation.goals();
  add_fields(goals);
  view_.goals = processor.copy(goals);
  if (set_.fields.empty()) return;

  solver_ = processor.make_solver(set_);
  resume(state.shown);
  show();
  if (state.steps_to_show > 0) resume(state.pending);
}

void Router::add_fields(std::vector<Goal>& goals) {
  const Navigation& navigation = world_.navigation;
  const double share = world_.routing.wary_share;
  const bool wary = share > 0;
  const bool plain = !navigation.fields().empty() && (!world_.doors.names.empty() || hazards_.any());
  view_.wary_share = wary ? static_cast<uint32_t>(std::lround(share * 65536)) : 0;
  if (wary || plain) {
    const Raster& raster = *navigation.raster();
    set_.grid = raster.grid().view(processor_);
    set_.twins = raster.twin_view(processor_);
    for (const Terrain& terrain : navigation.terrains())
      terrains_.emplace_back(raster, terrain, world_.walls(), world_.doors, processor_, hazards_.any());
  }
  if (wary) {
    set_.congestion =
        world_.census.view(processor_, view_.tiles, to_float(world_.routing.steps_between_counts) * kTimeStep);
    shown_throngs_ = processor_.allocate<Throng>(set_.congestion.count);
  }
  for (const Field& field : navigation.fields()) {
    Goal& goal = goals[field.goal];
    const Arrow* open = processor_(field.arrows);
    const auto add = [&](const Toll* tolls) {
      originals_.push_back(&field);
      set_.fields.push_back({terrains_[field.terrain].placed(), tolls, open, processor_.copy(field.times),
                             processor_.allocate<Arrow>(field.arrows.size()), processor_.copy(field.arrows)});
      return set_.fields.back().arrows;
    };
    goal.plain = plain ? add(nullptr) : open;
    goal.wary = wary ? add(set_.congestion.tolls) : nullptr;
  }
  for (uint32_t i = 0; i < goals.size(); ++i) {
    const Field* field = navigation.field_of(i);
    if (field == nullptr) continue;
    goals[i].plain = goals[field->goal].plain;
    goals[i].wary = goals[field->goal].wary;
  }
}

void Router::resume(const Conditions& conditions) {
  processor_.transfer(set_.congestion.smoothed, conditions.throngs.data(), conditions.throngs.size());
  DoorStates shut = conditions.shut;
  shut.resize(world_.doors.names.size());  // an obstacle may have been added
  begin(shut, conditions.tick, !conditions.throngs.empty());
}

void Router::begin(const DoorStates& shut, uint32_t tick, bool recounted) {
  const Surcharge surcharge = hazards_.surcharge(std::exchange(state_.pending.tick, tick), tick);
  state_.pending.shut = shut;
  std::vector<std::vector<uint32_t>> changed;
  changed.reserve(terrains_.size());
  for (LiveTerrain& terrain : terrains_) changed.push_back(terrain.update(shut, surcharge));
  FieldJob job;
  for (uint32_t i = 0; i < set_.fields.size(); ++i) {
    if (recounted && set_.fields[i].tolls != nullptr) job.add_anew(i, originals_[i]->sources, set_.grid.tiles);
    for (const uint32_t tile : changed[originals_[i]->terrain]) job.changed.push_back(i * set_.grid.tiles + tile);
  }
  solver_->begin(job);
}

void Router::show() {
  solver_->publish();
  state_.shown = state_.pending;
  processor_.transfer(shown_throngs_, set_.congestion.smoothed, set_.congestion.count);
}

void Router::before_step(const DoorStates& shut, const CrowdView& crowd) {
  if (!live()) return;
  if (state_.steps_to_show > 0) {
    if (--state_.steps_to_show > 0) {
      solver_->work(world_.routing.steps_per_job - 1);
    } else {
      show();
    }
  }
  const bool wary = shown_throngs_ != nullptr;
  const bool due = (wary || hazards_.any()) && ++state_.steps_since_count > world_.routing.steps_between_counts;
  if (state_.steps_to_show > 0 || (!due && shut == state_.shown.shut)) return;
  if (due) state_.steps_since_count = 1;
  if (due && wary) processor_.count_people(set_.congestion, crowd);
  begin(shut, hazards_.haze().tick, due && wary);
  state_.steps_to_show = world_.routing.steps_per_job;
}

std::vector<Arrow> Router::arrows_of(uint32_t goal, bool wary) const {
  const Field* field = world_.navigation.field_of(goal);
  if (field == nullptr) return {};
  const Goal shown = processor_.fetch(view_.goals + goal, 1).front();
  return processor_.fetch(wary && shown.wary != nullptr ? shown.wary : shown.plain, field->arrows.size());
}

std::optional<std::vector<uint32_t>> Router::times_of(uint32_t goal) const {
  const Field* field = world_.navigation.field_of(goal);
  if (field == nullptr) return std::vector<uint32_t>{};
  // The first of a field's copies heeds no jams, if there is such a one.
  const auto copy = static_cast<size_t>(std::ranges::find(originals_, field) - originals_.begin());
  if (copy == originals_.size() || set_.fields[copy].tolls != nullptr) return field->times;
  if (state_.steps_to_show > 0 && (state_.pending.shut != state_.shown.shut || hazards_.any())) return {};
  return processor_.fetch(set_.fields[copy].times, field->times.size());
}

RouteState Router::save() const {
  RouteState state = state_;
  state.shown.throngs = processor_.fetch(shown_throngs_, set_.congestion.count);
  state.pending.throngs = processor_.fetch(set_.congestion.smoothed, set_.congestion.count);
  return state;
}

}  // namespace crowdsim
