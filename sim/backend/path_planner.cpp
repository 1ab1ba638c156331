#include "sim/backend/path_planner.h"

#include <span>

namespace crowdsim {
namespace {

/// Appends a path's waypoints without its start, and divides any leg that is longer than kLongestLeg.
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

const Raster& PathPlanner::raster() {
  if (const Raster* shared = world_.navigation.raster()) return *shared;
  if (own_raster_) return *own_raster_;
  const double cell = world_.route_cell.value_or(route_cell_for(world_.plan, 1));
  require_memory_for_routes(world_.plan, cell, 1);
  return own_raster_.emplace(world_.plan, cell);
}

FixedPaths PathPlanner::find(const std::vector<Segment>& trips, int32_t radius, const ShutDoors& shut) {
  auto found = by_radius_.find(radius);
  if (found == by_radius_.end()) {
    found = by_radius_
                .try_emplace(radius, raster(), world_.plan, world_.walls(), world_.doors,
                             to_float(radius) * kRadiusUnit, make_device_())
                .first;
  }
  return found->second.find(trips, shut);
}

void PathPlanner::replan(Followers& followers, const ShutDoors& shut, size_t most) {
  const bool doors_changed = followers.planned_for != shut;
  followers.planned_for = shut;
  std::map<int32_t, std::vector<PathFollower*>> wanted;
  std::vector<Point> waypoints;
  for (PathFollower& follower : followers.by_id) {
    if (follower.status == PathFollower::kNoPath && doors_changed) follower.status = PathFollower::kNeedsReplan;
    if (follower.needs_path() && most > 0) {
      wanted[follower.radius].push_back(&follower);
      --most;
    }
    const auto first = static_cast<uint32_t>(waypoints.size());
    if (follower.status < PathFollower::kNeedsReplan)
      waypoints.insert(waypoints.end(), followers.waypoints.begin() + follower.next,
                       followers.waypoints.begin() + follower.end);
    follower.next = first;
    follower.end = static_cast<uint32_t>(waypoints.size());
  }
  for (const auto& [radius, batch] : wanted) {
    std::vector<Segment> trips;
    trips.reserve(batch.size());
    for (const PathFollower* follower : batch) trips.push_back({follower->from, follower->destination});
    const FixedPaths paths = find(trips, radius, shut);
    for (size_t i = 0; i < batch.size(); ++i) {
      PathFollower& follower = *batch[i];
      follower.next = static_cast<uint32_t>(waypoints.size());
      const std::span path(paths.points.data() + paths.starts[i], paths.points.data() + paths.starts[i + 1]);
      append(by_radius_.at(radius).pulled_straight(path), waypoints);
      follower.end = static_cast<uint32_t>(waypoints.size());
      follower.status = follower.next == follower.end ? PathFollower::kNoPath : PathFollower::kWalking;
    }
  }
  followers.waypoints = std::move(waypoints);
}

}  // namespace crowdsim
