#include "sim/measure/setup.h"

#include <fmt/format.h>

#include <algorithm>

#include "crowdsim/compute.h"
#include "sim/core/memory.h"
#include "sim/core/text.h"

namespace crowdsim {
namespace {

/// Clips a line to within a metre of the plan's bounding box, and converts it to fixed-point units.
std::optional<Segment> in_fixed(const Line& line, const Plan& plan) {
  const Position low = plan.low();
  const Position high = plan.high();
  double first = 0;
  double last = 1;
  for (const auto axis : {&Position::x, &Position::y}) {
    const double run = line.to.*axis - line.from.*axis;
    if (run == 0) continue;
    const double enters = (low.*axis - 1 - line.from.*axis) / run;
    const double leaves = (high.*axis + 1 - line.from.*axis) / run;
    first = std::max(first, std::min(enters, leaves));
    last = std::min(last, std::max(enters, leaves));
  }
  const auto at = [&](double t) {
    return plan.to_fixed({std::lerp(line.from.x, line.to.x, t), std::lerp(line.from.y, line.to.y, t)},
                         plan.level_named(line.floor));
  };
  const auto a = at(first);
  const auto b = at(last);
  return first < last && a && b ? std::optional(Segment{*a, *b}) : std::nullopt;
}

Segment checked(const Line& line, const Plan& plan) {
  const auto refuse = [&](const char* cause) {
    return InputError(line.name.place, fmt::format("line {}, from ({}, {}) to ({}, {}), {}", in_quotes(line.name.value),
                                                   line.from.x, line.from.y, line.to.x, line.to.y, cause));
  };
  if (std::hypot(line.to.x - line.from.x, line.to.y - line.from.y) < 0.001) throw refuse("has no length");
  if (const std::optional<Segment> part = in_fixed(line, plan)) {
    const std::vector<Segment> walls = plan.walkable().edges();
    const Point middle{part->a.x + (part->b.x - part->a.x) / 2, part->a.y + (part->b.y - part->a.y) / 2};
    if (encloses(walls.data(), static_cast<uint32_t>(walls.size()), middle) ||
        std::ranges::any_of(walls,
                            [&](const Segment& wall) { return length(away_from(wall, middle)) < kMinClearance; }) ||
        std::ranges::any_of(walls, [&](const Segment& wall) { return crossing_of(*part, wall.a, wall.b) != 0; })) {
      return *part;
    }
  }
  throw refuse("lies outside the walkable area");
}

/// Throws InputError unless twice `bytes` are free, since measurements exist twice while they are written out.
void require_memory(double bytes, const std::string& where, const std::string& what) {
  if (2 * bytes <= static_cast<double>(free_host_memory())) return;
  throw InputError(where, fmt::format("{} would take {:.1f} GB, which does not fit the memory", what, 2 * bytes / 1e9));
}

}  // namespace

MeasureSetup::MeasureSetup(const Scenario& scenario, const Plan& plan, uint64_t people)
    : interval(static_cast<uint32_t>(std::max(1L, std::lround(scenario.interval * kStepsPerSecond)))) {
  for (const Line& line : scenario.lines) {
    line_names.push_back(line.name.value);
    lines.push_back(checked(line, plan));
  }
  require_memory(static_cast<double>(people * lines.size() * sizeof(FirstCrossing)), scenario.name,
                 fmt::format("counting {} at {} lines", count_of_people(people), lines.size()));
  for (const Area& area : scenario.areas) {
    const Region region = plan.clip(area.area, area.floor, "area " + in_quotes(area.name.value));
    area_names.push_back(area.name.value);
    area_regions.push_back(region);
    outlines.push_back(region.outline(edges));
  }
  if (!scenario.map) return;
  const double cells = plan.walkable().area / (scenario.map->cell * scenario.map->cell);
  if (cells > 1e9) throw InputError(scenario.name, "the map would have over a billion cells; use a larger 'cell'");
  require_memory(cells * 2 * (sizeof(MapCell) + sizeof(PressureCell)), scenario.name,
                 fmt::format("a map with cells of {} m", scenario.map->cell));
  build_map(*scenario.map, plan);
}

void MeasureSetup::build_map(const DensityMap& map, const Plan& plan) {
  constexpr int kScansPerCell = 16;
  const int bits = kFractionBits + std::ilogb(map.cell);
  const double side = 1 << bits;
  const double pitch = side / kScansPerCell;
  tiles = {plan.extent(), bits};
  plan.walkable().scan(pitch / 2, pitch, [&](int64_t row, double from, double to) {
    for (auto x = static_cast<int32_t>(from / side); x * side < to; ++x) {
      const uint32_t cell = tiles.add(x, static_cast<int32_t>(row / kScansPerCell));
      map_sizes.resize(tiles.cells());
      const double width = std::min(to, (x + 1) * side) - std::max(from, x * side);
      map_sizes[cell] += static_cast<float>(width * pitch * kMetresPerUnit * kMetresPerUnit);
    }
  });
  for (float& size : map_sizes) {
    // One person in a sliver beside a wall is not a crush.
    if (size > 0) size = std::max(size, static_cast<float>(map.cell * map.cell / 2));
    map_limits.push_back(static_cast<uint32_t>(map.threshold * size * interval));
  }
}

MeasureSums MeasureSetup::fitted(MeasureSums sums, size_t people) const {
  sums.crossings.resize(people * lines.size());
  sums.areas.resize(outlines.size());
  sums.map_now.resize(tiles.cells());
  sums.map.resize(tiles.cells());
  sums.pressures.resize(tiles.cells());
  return sums;
}

}  // namespace crowdsim
