#include "sim/backend/path_planner.h"

#include <span>

namespace crowdsim {
namespace {

/// Leaves out the start, and cuts long legs.
void append(std::span<const Point> path, std::vector<Point>& waypoints) {
  for (size_t i = 1; i < path.size(); ++i) {
    const auto [a, b] = std::pair{path[i - 1], path[i]};
    const auto pieces = static_cast<int64_t>(std::ceil(length(b - a) / kLongestLeg));
    for (int64_t piece = 1; piece < pieces; ++piece) {
      waypoints.push_back({a.x + static_cast<int32_t>((b.x - a.x) * piece / pieces),
                           a.y + static_cast<int32_t>((b.y - a.y) * piece / pieces)});
    }
    if (pieces > 0 || i == 1) waypoints.push_back(b);
  }
}

}  // namespace

const Raster& Guide::raster() {
  if (const Raster* shared = world_.navigation.raster()) return *shared;
  if (own_raster_) return *own_raster_;
  const double cell = world_.route_cell.value_or(route_cell_for(world_.plan, 1));
  require_memory_for_routes(world_.plan, cell, 1);
  return own_raster_.emplace(world_.plan, cell);
}

LatticePaths Guide::find(const std::vector<Segment>& trips, int32_t radius, const DoorStates& shut) {
  auto found = by_radius_.find(radius);
  if (found == by_radius_.end()) {
    found = by_radius_
                .try_emplace(radius, raster(), world_.plan, world_.walls(), world_.doors,
                             to_float(radius) * kRadiusUnit, make_processor_())
                .first;
  }
  return found->second.find(trips, shut);
}

void Guide::replan(Errands& errands, const DoorStates& shut, size_t most) {
  const bool doors_changed = errands.planned_for != shut;
  errands.planned_for = shut;
  std::map<int32_t, std::vector<Errand*>> wanted;
  std::vector<Point> waypoints;
  for (Errand& errand : errands.by_id) {
    if (errand.status == Errand::kNoPath && doors_changed) errand.status = Errand::kAstray;
    if (errand.needs_path() && most > 0) {
      wanted[errand.radius].push_back(&errand);
      --most;
    }
    const auto first = static_cast<uint32_t>(waypoints.size());
    if (errand.status < Errand::kAstray)
      waypoints.insert(waypoints.end(), errands.waypoints.begin() + errand.next,
                       errands.waypoints.begin() + errand.end);
    errand.next = first;
    errand.end = static_cast<uint32_t>(waypoints.size());
  }
  for (const auto& [radius, group] : wanted) {
    std::vector<Segment> trips;
    trips.reserve(group.size());
    for (const Errand* errand : group) trips.push_back({errand->from, errand->destination});
    const LatticePaths paths = find(trips, radius, shut);
    for (size_t i = 0; i < group.size(); ++i) {
      Errand& errand = *group[i];
      errand.next = static_cast<uint32_t>(waypoints.size());
      append({paths.points.data() + paths.starts[i], paths.points.data() + paths.starts[i + 1]}, waypoints);
      errand.end = static_cast<uint32_t>(waypoints.size());
      errand.status = errand.next == errand.end ? Errand::kNoPath : Errand::kWalking;
    }
  }
  errands.waypoints = std::move(waypoints);
}

}  // namespace crowdsim
