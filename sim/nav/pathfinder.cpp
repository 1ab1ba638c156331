#include "sim/nav/pathfinder.h"

#include <tbb/parallel_for.h>

#include <numbers>

#include "sim/nav/sight.h"

namespace crowdsim {

double length_of(const PathResult& answer) {
  return answer.straight == kNone ? HUGE_VAL : answer.straight + answer.diagonal * std::numbers::sqrt2;
}

Pathfinder::Pathfinder(const Raster& raster, const Plan& plan, const WallIndex& walls, const Doors& doors, float radius,
                       std::unique_ptr<Device> device)
    : raster_(raster),
      walls_(walls),
      device_(std::move(device)),
      open_(raster, plan.walls().view(), radius),
      cost_map_(raster, open_, walls, doors, *device_),
      grid_{raster.grid().view(*device_), cost_map_.device_cells()} {
  for (const Cell cell : open_.cells) {
    if (links_of(cell) != 0) grid_.least_cost = std::min(grid_.least_cost, cost_of(cell));
  }
}

uint32_t Pathfinder::cell_for(const WallView& walls, Point p) const {
  const Tiles<kRouteTileBits>& tiles = raster_.grid().tiles();
  const int bits = tiles.view().cell_bits;
  const auto reach = static_cast<int32_t>(1.5F * open_.radius / raster_.cell_size()) + 1;
  uint32_t best = kNone;
  float least = INFINITY;
  const auto consider = [&](int32_t dx, int32_t dy) {
    const uint32_t cell = tiles.find((p.x >> bits) + dx, (p.y >> bits) + dy);
    if (cell == kNone || links_of(cost_map_.cells()[cell]) == 0) return;
    const Point centre = raster_.centre(cell);
    if (length(centre - p) >= least || !clear_of_walls(walls, {p, centre})) return;
    least = length(centre - p);
    best = cell;
  };
  consider(0, 0);
  if (best != kNone) return best;
  for (int32_t dy = -reach; dy <= reach; ++dy) {
    for (int32_t dx = -reach; dx <= reach; ++dx) consider(dx, dy);
  }
  return best;
}

double Pathfinder::cost_along(Segment walk) const {
  const Tiles<kRouteTileBits>& tiles = raster_.grid().tiles();
  const int bits = tiles.view().cell_bits;
  const float distance = length(walk.b - walk.a);
  const auto samples = static_cast<int32_t>(2 * distance / raster_.cell_size()) + 1;
  Point last{walk.a.x >> bits, walk.a.y >> bits};
  uint32_t cell = tiles.find(last.x, last.y);
  double sum = 0;
  for (int32_t i = 1; i <= samples && cell != kNone; ++i) {
    const Point now{static_cast<int32_t>(walk.a.x + int64_t{walk.b.x - walk.a.x} * i / samples) >> bits,
                    static_cast<int32_t>(walk.a.y + int64_t{walk.b.y - walk.a.y} * i / samples) >> bits};
    for (unsigned d = 0; d < 8; ++d) {
      const Point next = shifted(last, step_of(d));
      if (next.x == now.x && next.y == now.y && !linked(cost_map_.cells()[cell], d)) return HUGE_VAL;
    }
    sum += cost_of(cost_map_.cells()[cell]);
    last = now;
    cell = tiles.find(now.x, now.y);
  }
  return cell == kNone ? HUGE_VAL : sum / samples * distance;
}

std::vector<Point> Pathfinder::pulled_straight(std::span<const Point> path) const {
  constexpr size_t kMostSkipped = 64;  // This bounds the work for a long path.
  // The links of coarse cells do not say where a wall's corner is.
  const auto clears_corners = [&, walls = walls_.view(nullptr)](Segment walk) {
    const Vec side = left_of(unit(walk.b - walk.a)) * kWallSkin;
    return clear_of_walls(walls, walk) && clear_of_walls(walls, {walk.a + side, walk.b + side}) &&
           clear_of_walls(walls, {walk.a + side * -1, walk.b + side * -1});
  };
  // The first and the last point are no centres of cells, and stay joined to theirs.
  if (path.size() < 5) return {path.begin(), path.end()};
  std::vector<Point> pulled{path[0], path[1]};
  const size_t last = path.size() - 2;
  for (size_t from = 1; from < last;) {
    size_t to = from + 1;
    double cost = cost_along({path[from], path[to]});
    for (; to < last && to - from < kMostSkipped; ++to) {
      const double straight = cost_along({path[from], path[to + 1]});
      if (std::isinf(straight) || !clears_corners({path[from], path[to + 1]}) ||
          straight > 1.001 * (cost + cost_along({path[to], path[to + 1]})))
        break;
      cost = straight;
    }
    pulled.push_back(path[from = to]);
  }
  pulled.push_back(path.back());
  return pulled;
}

FixedPaths Pathfinder::find(const std::vector<Segment>& trips, const ShutDoors& shut) {
  cost_map_.update(shut);
  std::vector<DoorState> door_states;
  for (const bool is_shut : shut) door_states.push_back({.shut = is_shut ? 1 : 0});
  const WallView walls = walls_.view(door_states.data());
  std::vector<PathQuery> queries(trips.size(), {kNone, kNone});
  tbb::parallel_for(size_t{0}, trips.size(), [&](size_t i) {
    const auto [from, to] = trips[i];
    if (from.x >= 0 && clearance(walls, to) > 0) queries[i] = {cell_for(walls, from), cell_for(walls, to)};
  });

  const PathResults found = device_->search(grid_, queries, true);
  FixedPaths paths{{}, {0}, {}};
  for (const PathResult& answer : found.answers) {
    paths.lengths.push_back(length_of(answer) * raster_.cell_size());
    paths.starts.push_back(paths.starts.back() + (answer.straight == kNone ? 0 : answer.corners + 4));
  }
  paths.points.resize(paths.starts.back());
  for (size_t i = 0; i < trips.size(); ++i) {
    if (paths.starts[i] == paths.starts[i + 1]) continue;
    paths.points[paths.starts[i]] = trips[i].a;
    paths.points[paths.starts[i] + 1] = raster_.centre(queries[i].start);
    paths.points[paths.starts[i + 1] - 2] = raster_.centre(queries[i].goal);
    paths.points[paths.starts[i + 1] - 1] = trips[i].b;
  }
  for (const PathCorner& corner : found.corners)
    paths.points[paths.starts[corner.query] + 2 + corner.corner_index] = raster_.centre(corner.cell);
  return paths;
}

}  // namespace crowdsim
