#include "render/layer_values.h"

#include "render/palette.h"
#include "sim/api/internal.h"
#include "sim/backend/host_systems.h"

namespace crowdsim::render {
namespace {

/// Dilates the values by one cell into those that have none, so that filtering finds a value at every wall.
std::vector<float> dilated(const std::vector<float>& values, size_t columns) {
  std::vector<float> wider = values;
  for (size_t cell = columns + 1; cell + columns + 1 < values.size(); ++cell) {
    for (size_t i = 0; i < 9 && wider[cell] < 0; ++i)
      wider[cell] = values[cell - columns - 1 + i / 3 * columns + i % 3];
  }
  return wider;
}

}  // namespace

std::optional<std::vector<float>> travel_times(const Simulation& simulation, uint32_t goal, const Grid& grid) {
  const World& world = world_of(simulation);
  std::vector<float> seconds(grid.cells(), -1);
  if (goal >= world.goals.keys().size() || world.navigation.field_of(goal) == nullptr) return seconds;
  const auto times = backend_of(simulation).systems().field_updater().times_of(goal);
  if (!times) return {};
  const Raster& raster = *world.navigation.raster();
  const int bits = raster.grid().tiles().view().cell_bits;
  for (size_t i = 0; i < seconds.size(); ++i) {
    const Point p = grid.centre(i);
    const uint32_t cell = raster.grid().tiles().find(p.x >> bits, p.y >> bits);
    if (cell != kNone && (*times)[cell] != kFar)
      seconds[i] = static_cast<float>((*times)[cell]) * raster.cell_size() / (kCellCost * kUsualSpeed);
  }
  return dilated(dilated(seconds, grid.size.x), grid.size.x);
}

std::vector<float> sight_from(const Simulation& simulation, Point viewpoint, const Grid& grid) {
  const Plan& plan = world_of(simulation).plan;
  const Region& floor = plan.levels()[plan.level_at(viewpoint)].region;
  std::vector<Segment> rays;
  std::vector<size_t> cells;
  for (size_t i = 0; i < grid.cells(); ++i) {
    const Point p = grid.centre(i);
    if (p.x < floor.low.x || p.y < floor.low.y || p.x > floor.high.x || p.y > floor.high.y) continue;
    rays.push_back({viewpoint, p});
    cells.push_back(i);
  }
  std::vector<float> seen(grid.cells());
  if (rays.empty()) return seen;
  const SightResults sight_results = backend_of(simulation).test_sight({}, rays, {});
  for (size_t i = 0; i < cells.size(); ++i) seen[cells[i]] = sight_results.seen[i];
  return seen;
}

std::vector<float> pressures(const Simulation& simulation, const Grid& grid) {
  constexpr auto kReach = static_cast<int32_t>(0.25F * kUnitsPerMetre);
  const SimState crowd = backend_of(simulation).save_people();
  std::vector<float> values(grid.cells());
  for (size_t i = 0; i < crowd.bodies.size(); ++i) {
    const float pressure = std::max(pressure_of(to_float(crowd.minds[i].intent.pressure)), kLeastShownPressure);
    const glm::ivec2 at{crowd.bodies[i].x - grid.origin.x, crowd.bodies[i].y - grid.origin.y};
    const glm::ivec2 low = glm::max((at - kReach) >> grid.cell_bits, 0);
    const glm::ivec2 high = glm::min((at + kReach) >> grid.cell_bits, grid.size - 1);
    for (int y = low.y; y <= high.y; ++y) {
      for (int x = low.x; x <= high.x; ++x) {
        float& value = values[static_cast<size_t>(y) * grid.size.x + x];
        value = std::max(value, pressure);
      }
    }
  }
  return values;
}

}  // namespace crowdsim::render
