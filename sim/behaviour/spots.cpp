#include "sim/behaviour/spots.h"

#include <algorithm>
#include <unordered_map>

#include "sim/behaviour/grouping.h"
#include "sim/nav/sight.h"

namespace crowdsim {
namespace {

constexpr double kMostSpots = 2e6;
constexpr double kMostSpotCells = 3e7;

SpotGrid grid_over(const Region& area, double spacing) {
  const auto pitch = std::max(static_cast<int32_t>(spacing * kUnitsPerMetre), 1);
  return {area.low, pitch, (area.high.x - area.low.x) / pitch + 1, (area.high.y - area.low.y) / pitch + 1};
}

/// Puts a spot near the centre of each cell that has room there. `jitter` is a share of the pitch.
std::vector<Point> spots_on(const SpotGrid& grid, const Region& area, const WallView& walls, float jitter) {
  constexpr float kFinest = 0.05F;  // At this pitch in metres, a spot needs no room.
  const double pitch = grid.pitch;
  const float spacing = to_float(grid.pitch) * kMetresPerUnit;
  const double left = area.low.x + pitch / 2;
  const double bottom = area.low.y + pitch / 2;
  std::vector<Point> spots;
  area.scan(bottom, pitch, [&](int64_t row, double from, double to) {
    for (auto i = static_cast<int32_t>(std::ceil((from - left) / pitch)); left + i * pitch < to; ++i) {
      const Point site{static_cast<int32_t>(left + i * pitch),
                       static_cast<int32_t>(bottom + static_cast<double>(row) * pitch)};
      const float room = clearance(walls, site) - kStandingRoom;
      if (room < 0 && spacing > kFinest) continue;
      const Vec noise = unpack_pair(static_cast<int32_t>(scramble32(static_cast<uint32_t>(spots.size())))) * 0x1p-15F;
      spots.push_back(site + capped(noise * (jitter * spacing), std::max(room, 0.F)));
    }
  });
  return spots;
}

/// Rows of seats seldom have the grid's pitch. This adds a seat off the centre of a cell whose centre has no room,
/// wherever that keeps its distance from the others.
void fill_rows(Spots& spots, const Region& area, const WallView& walls) {
  constexpr int32_t kTries = 7;
  const SpotGrid& grid = spots.grid;
  const RegionIndex inside(area);
  std::unordered_map<uint32_t, Point> taken;
  for (const Point spot : spots.points) taken.emplace(grid.cell(spot), spot);
  const auto is_apart = [&](Point p) {
    for (int32_t i = 0; i < 9; ++i) {
      const auto other = taken.find(grid.cell(p, {i % 3 - 1, i / 3 - 1}));
      if (other != taken.end() && length(other->second - p) < 0.85F * to_float(grid.pitch) * kMetresPerUnit &&
          clear_of_walls(walls, {p, other->second}))
        return false;
    }
    return true;
  };
  for (int32_t cell = 0; cell < grid.columns * grid.rows; ++cell) {
    const Point low = shifted(grid.low, {cell % grid.columns * grid.pitch, cell / grid.columns * grid.pitch});
    if (low.x > area.high.x || low.y > area.high.y || taken.contains(to_unsigned(cell))) continue;
    if (const WallList list = walls.near(low); list.begin == list.end) continue;
    std::optional<Point> best;
    float most = kStandingRoom;
    for (int32_t i = 0; i < kTries * kTries; ++i) {
      // The middle row and column come first, and win a tie.
      const auto offset = [&](int32_t k) { return grid.pitch / (2 * kTries) * (2 * ((k + kTries / 2) % kTries) + 1); };
      const Point p = shifted(low, {offset(i % kTries), offset(i / kTries)});
      if (!inside.contains(p) || clearance(walls, p) < most || !is_apart(p)) continue;
      most = clearance(walls, p) + 0.01F;
      best = p;
    }
    if (best) taken.emplace(cell, spots.points.emplace_back(*best));
  }
}

}  // namespace

Spots spots_of(const Place& place, const Region& area, const Plan& plan) {
  const WallView walls = plan.walls().view();
  const Vec box = area.high - area.low;
  Spots spots;
  for (double spacing =
           std::max({place.spacing, std::sqrt(area.area / kMostSpots), std::sqrt(box.x * box.y / kMostSpotCells)});
       spots.points.empty(); spacing /= 2) {
    spots.grid = grid_over(area, spacing);
    spots.points = spots_on(spots.grid, area, walls, place.front ? 0.08F : 0.25F);
    if (place.front) fill_rows(spots, area, walls);
  }
  if (const std::optional<Position> front = place.front) {
    std::ranges::stable_sort(spots.points, {}, [&](Point spot) {
      const Position p = plan.to_user(spot);
      return (p.x - front->x) * (p.x - front->x) + (p.y - front->y) * (p.y - front->y);
    });
  } else {
    sort_along_curve(spots.points);
  }
  return spots;
}

}  // namespace crowdsim
