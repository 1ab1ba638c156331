#include "sim/nav/navigation.h"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <map>

#include "sim/core/memory.h"
#include "sim/error.h"

namespace crowdsim {
namespace {

/// Cells over all fields: about 1 GB. Fixed, because the cell size changes results and free memory must not.
constexpr double kCellBudget = 100e6;
constexpr double kCoarsestCell = 4;

int cell_bits_for(double area, double fields, std::optional<double> wanted) {
  double cell = wanted.value_or(Navigation::kFinestCell);
  while (!wanted && cell < kCoarsestCell && area * fields / (cell * cell) > kCellBudget) cell *= 2;
  const double cells = area / (cell * cell);
  const double bytes = cells * (12 * fields + 8);
  if (cells > 1e9 || bytes > static_cast<double>(free_host_memory())) {
    throw InputError(
        fmt::format("{} travel-time fields over {:.0f} m2 in cells of {} m need {:.1f} GB, which does not fit the "
                    "memory; use fewer goals or a larger 'route_cell'",
                    fields, area, cell, bytes / 1e9));
  }
  return kLatticeBits + std::ilogb(cell);
}

}  // namespace

Navigation::Navigation(const Plan& plan, const std::vector<Region>& exits, const std::vector<GoalKey>& goals,
                       std::optional<double> cell)
    : fields_(goals.size()) {
  for (const Region& exit : exits) outlines_.push_back(exit.outline(edges_));
  std::map<int32_t, std::vector<size_t>> by_radius;
  double fields = 0;
  for (const GoalKey& key : goals) {
    if (!key.exits.empty()) {
      by_radius[key.radius].push_back(goals_.size());
      ++fields;
    }
    goals_.push_back({nullptr,
                      {key.direction.first, key.direction.second},
                      static_cast<uint32_t>(goal_exits_.size()),
                      static_cast<uint32_t>(key.exits.size())});
    goal_exits_.insert(goal_exits_.end(), key.exits.begin(), key.exits.end());
  }
  if (by_radius.empty()) return;

  const Raster& raster = raster_.emplace(plan, cell_bits_for(plan.walkable().area, fields, cell));
  for (const auto& group : by_radius) {
    const Passages passages = raster.passages(plan.walls().view(), to_float(group.first) * kRadiusUnit);
    tbb::parallel_for(size_t{0}, group.second.size(), [&](size_t member) {
      const size_t goal = group.second[member];
      std::vector<const Region*> areas;
      for (const uint32_t exit : goals[goal].exits) areas.push_back(&exits[exit]);
      fields_[goal] = solve_field(raster, passages, areas);
    });
  }
}

std::optional<double> Navigation::way_left(uint32_t goal, Point p) const {
  if (!raster_ || goals_[goal].exits == 0) return -dot(goals_[goal].direction, p - Point{});
  const auto tiles = raster_->tiles().view();
  const auto time_at = [&](Point step) {
    const uint32_t cell = tiles.cell((p.x >> tiles.cell_bits) + step.x, (p.y >> tiles.cell_bits) + step.y);
    return cell == kNone ? kNone : fields_[goal].times[cell];
  };
  uint32_t time = time_at({});
  // Someone in a cell whose centre is in or on a wall steps away from that wall, into a neighbouring cell.
  if (const uint32_t cell = tiles.cell_at(p); cell == kNone || raster_->sight()[cell] == 0) {
    for (const Point step : kSteps) time = std::min(time, time_at(step));
  }
  if (time == kNone) return std::nullopt;
  return time * cell_size() / kCellCost;
}

Vec Navigation::heading(uint32_t goal, Point p) const {
  if (!raster_ || goals_[goal].exits == 0) return goals_[goal].direction;
  const Goal one{fields_[goal].arrows.data(), {}};
  return bearing({raster_->tiles().view(), &one}, 0, p).direction;
}

size_t Navigation::field_bytes() const {
  size_t bytes = 0;
  for (const Field& field : fields_)
    bytes += field.arrows.size() * sizeof(int32_t) + field.times.size() * sizeof(uint32_t);
  return bytes;
}

}  // namespace crowdsim
