#include "sim/nav/raster.h"

#include <fmt/format.h>

#include <algorithm>

#include "sim/core/memory.h"
#include "sim/core/text.h"
#include "sim/nav/routes.h"

namespace crowdsim {
namespace {

constexpr double kWeightUnit = 1.0 / 2048;
/// The largest weight keeps a cell's cost, with walls and crowds, below the 2^20 that the Eikonal rule can take.
constexpr double kLeastWeight = 0.25;
constexpr double kMostWeight = 20;
constexpr double kLeastPace = 0.05;
constexpr double kMostPace = 4;

Tiles<kRouteTileBits> cover(const Plan& plan, double cell_size, std::vector<bool>& walkable) {
  const int cell_bits = kLatticeBits + std::ilogb(cell_size);
  Tiles<kRouteTileBits> tiles(plan.extent(), cell_bits);
  plan.walkable().for_each_cell(cell_bits, [&](int32_t x, int32_t y) {
    const uint32_t cell = tiles.add(x, y);
    if (cell >= walkable.size()) walkable.resize(tiles.cells());
    walkable[cell] = true;
  });
  return tiles;
}

uint32_t directions_against(Position way) {
  uint32_t against = 0;
  for (unsigned d = 0; d < 8; ++d) {
    if (step_of(d).x * way.x + step_of(d).y * way.y < -1e-6 * std::hypot(way.x, way.y)) against |= 1U << d;
  }
  return against;
}

}  // namespace

std::string label_of(const Zone& zone) {
  return zone.name.value.empty() ? "this zone" : "zone " + in_quotes(zone.name.value);
}

double route_cell_for(const Plan& plan, size_t fields) {
  // Fixed, because the cell size changes results and free memory must not.
  constexpr double kCellBudget = 100e6;
  constexpr double kCoarsestCell = 4;
  double cell = kFinestRouteCell;
  while (cell < kCoarsestCell && plan.walkable().area * static_cast<double>(fields) / (cell * cell) > kCellBudget)
    cell *= 2;
  return cell;
}

void require_memory_for_routes(const Plan& plan, double cell, size_t fields) {
  const double cells = plan.walkable().area / (cell * cell);
  const double bytes = cells * (22 * static_cast<double>(fields) + 12);  // with a Router's copies
  if (cells <= 1e9 && bytes <= static_cast<double>(free_host_memory())) return;
  throw InputError(
      fmt::format("{} travel-time fields over {:.0f} m2 in cells of {} m need {:.1f} GB, which does not fit the "
                  "memory; use fewer goals or a larger 'route_cell'",
                  fields, plan.walkable().area, cell, bytes / 1e9));
}

Raster::Raster(const Plan& plan, double cell, const std::vector<Zone>& zones)
    : cell_size_(static_cast<float>(cell)), grid_(cover(plan, cell, walkable_)) {
  if (grid_.cells() == 0)
    throw InputError(fmt::format("the plan falls between the route cells of {} m; lower 'route_cell'", cell));
  for (const Zone& zone : zones) add_zone(zone, plan);
}

void Raster::add_zone(const Zone& zone, const Plan& plan) {
  const std::string label = label_of(zone);
  if (zone.cost != 1 || zone.speed_factor != 1) weights_.resize(grid_.cells(), static_cast<uint16_t>(1 / kWeightUnit));
  if (zone.speed_factor != 1) paces_.resize(grid_.cells(), static_cast<uint16_t>(1 / kPaceUnit));
  if (zone.one_way) banned_.resize(grid_.cells());
  const uint32_t against = zone.one_way ? directions_against(*zone.one_way) : 0;
  const auto scale = [](uint16_t& value, double factor, double unit, double least, double most) {
    value = static_cast<uint16_t>(std::lround(std::clamp(value * factor, least / unit, most / unit)));
  };
  bool any = false;
  for_each_cell(plan.clip(zone.area, label), [&](uint32_t cell) {
    any = true;
    if (!weights_.empty()) scale(weights_[cell], zone.cost / zone.speed_factor, kWeightUnit, kLeastWeight, kMostWeight);
    if (!paces_.empty()) scale(paces_[cell], zone.speed_factor, kPaceUnit, kLeastPace, kMostPace);
    if (!banned_.empty()) banned_[cell] |= against;
  });
  if (any) return;
  throw InputError(
      zone.area.place,
      fmt::format("{} falls between the route cells of {} m; enlarge it, or lower 'route_cell'", label, cell_size_));
}

Point Raster::centre(uint32_t cell) const {
  const Point at = grid_.view().coordinates(cell);
  return grid_.tiles().view().centre(at.x, at.y);
}

float Raster::weight(uint32_t cell) const {
  return weights_.empty() ? 1 : static_cast<float>(weights_[cell] * kWeightUnit);
}

void Raster::for_each_cell(const Region& region, const std::function<void(uint32_t)>& visit) const {
  const auto view = grid_.tiles().view();
  region.for_each_cell(view.cell_bits, [&](int32_t x, int32_t y) {
    if (const uint32_t cell = view.cell(x, y); walkable(cell)) visit(cell);
  });
}

}  // namespace crowdsim
