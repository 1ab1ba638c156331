#include "sim/backend/hazards.h"

#include <algorithm>
#include <utility>

namespace crowdsim {
namespace {

/// Routes keep so many metres from a hazard, and from where it will be in so many seconds.
constexpr double kBerth = 1;
constexpr double kForesight = 10;

}  // namespace

Hazards::Hazards(const World& world, const std::vector<DoorChange>& doors, uint32_t tick, Device& device)
    : world_(world), device_(device), door_states_(world.doors.door_states.size()) {
  if (world.hazards.empty()) return;
  const Raster& raster = *world.navigation.raster();
  const uint32_t cells = raster.grid().cells();
  for (const auto& [hazard, seeds] : world.hazards) {
    fronts_.emplace_back(raster, world.navigation.cost_maps().front(), seeds, hazard.reach);
    margins_.emplace_back(raster, world.navigation.cost_maps().front(), seeds, hazard.reach + kBerth);
    views_.push_back({.onsets = device.allocate<uint32_t>(cells),
                      .cells = device.allocate<uint32_t>(cells),
                      .low = {INT32_MAX, INT32_MAX},
                      .high = {},
                      .build_up = static_cast<float>(1 / std::max(hazard.build_up * kTicksPerSecond, 1.0)),
                      .slowing = static_cast<float>(1 - hazard.speed_factor),
                      .dimming = static_cast<float>(1 / hazard.visibility)});
  }
  hazard_field_ = {device.copy(views_), static_cast<uint32_t>(views_.size()), raster.grid().tiles().view(device),
                   raster.grid().view(device), world.plan.extent()};
  ShutDoors shut;
  for (auto change = doors.begin(); hazard_field_.tick < tick;) {
    if (change != doors.end() && change->tick == hazard_field_.tick + 1) shut = (change++)->shut;
    shut.resize(door_states_.size());  // An obstacle may have added a door.
    spread(shut);
  }
  publish();
}

void Hazards::next_tick(const ShutDoors& shut) {
  if (!any()) return;
  spread(shut);
  publish();
}

bool Hazards::any_spreading() const {
  for (size_t i = 0; i < fronts_.size(); ++i) {
    if (world_.hazards[i].hazard.speed > 0 && fronts_[i].is_spreading()) return true;
  }
  return false;
}

void Hazards::spread(const ShutDoors& shut) {
  const uint32_t tick = ++hazard_field_.tick;
  bool changed = false;
  for (size_t door = 0; door < shut.size(); ++door) {
    const int32_t now = shut[door] ? 1 : 0;
    changed = std::exchange(door_states_[door].shut, now) != now || changed;
  }
  if (changed) doors_.push_back({tick, shut});
  const WallView walls = world_.walls().view(door_states_.empty() ? nullptr : door_states_.data());
  for (size_t i = 0; i < fronts_.size(); ++i) {
    const Hazard& hazard = world_.hazards[i].hazard;
    const double seconds = static_cast<double>(tick) / kTicksPerSecond - hazard.starts;
    if (seconds < 0) continue;
    fronts_[i].advance(seconds * hazard.speed, tick, walls, changed);
    if (hazard.cost > 2) margins_[i].advance((seconds + kForesight) * hazard.speed + kBerth, tick, walls, changed);
  }
}

void Hazards::publish() {
  bool grown = false;
  for (size_t i = 0; i < fronts_.size(); ++i) {
    HazardView& view = views_[i];
    const std::vector<uint32_t>& cells = fronts_[i].cells();
    const auto count = static_cast<uint32_t>(cells.size());
    if (count == view.reached) continue;
    grown = true;
    auto* listed = const_cast<uint32_t*>(view.cells) + view.reached;
    auto* onsets = const_cast<uint32_t*>(view.onsets);
    device_.transfer(listed, cells.data() + view.reached, count - view.reached);
    if (fronts_[i].onsets()[cells[view.reached]] == hazard_field_.tick) {
      device_.stamp(onsets, listed, count - view.reached, hazard_field_.tick);
    } else {
      device_.transfer(onsets, fronts_[i].onsets(), world_.navigation.raster()->grid().cells());
    }
    for (; view.reached < count; ++view.reached) {
      const Point centre = world_.navigation.raster()->centre(cells[view.reached]);
      view.low = min_corner(view.low, centre);
      view.high = max_corner(view.high, centre);
    }
  }
  if (grown) device_.transfer(const_cast<HazardView*>(hazard_field_.hazards), views_.data(), views_.size());
}

HazardCost Hazards::hazard_cost(uint32_t from, uint32_t to) const {
  if (!any()) return {};
  HazardCost cost{
      {}, [this, to](uint32_t cell) {
        double factor = 1;
        for (size_t i = 0; i < fronts_.size(); ++i) {
          const double own = world_.hazards[i].hazard.cost;
          factor *= fronts_[i].has_reached(cell, to) ? own : margins_[i].has_reached(cell, to) ? own / 2 : 1;
        }
        return factor;
      }};
  for (const std::deque<HazardFront>* all : {&fronts_, &margins_}) {
    for (const HazardFront& front : *all) {
      const auto after = [&](uint32_t tick) {
        return std::ranges::upper_bound(front.cells(), tick, {}, [&](uint32_t cell) { return front.onsets()[cell]; });
      };
      std::transform(after(std::min(from, to)), after(std::max(from, to)), std::back_inserter(cost.tiles),
                     [](uint32_t cell) { return cell / kTileCells; });
    }
  }
  return cost;
}

}  // namespace crowdsim
