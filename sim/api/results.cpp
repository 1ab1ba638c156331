#include "sim/api/results.h"

#include <algorithm>
#include <array>

#include "sim/api/internal.h"
#include "sim/backend/backend.h"
#include "sim/world/world.h"

namespace crowdsim {

std::vector<std::vector<Passage>> passages_of(const Simulation& simulation) {
  std::vector<std::vector<Passage>> lines(world_of(simulation).measure_setup.lines.size());
  const std::vector<Crossing> crossings = backend_of(simulation).measure_sums().crossings;
  for (size_t i = 0; i < crossings.size(); ++i) {
    if (crossings[i].word == 0) continue;
    lines[i % lines.size()].push_back(
        {static_cast<uint32_t>(i / lines.size() + 1), crossings[i].step(), crossings[i].rightwards()});
  }
  for (std::vector<Passage>& line : lines) std::ranges::stable_sort(line, {}, &Passage::step);
  return lines;
}

std::optional<Flow> flow_of(const std::vector<Passage>& passages) {
  if (passages.empty()) return std::nullopt;
  const size_t first = (passages.size() + 9) / 10 - 1;
  const size_t last = (9 * passages.size() + 9) / 10 - 1;
  const double from = seconds_at(passages[first].step);
  const double to = seconds_at(passages[last].step);
  if (from == to) return std::nullopt;
  return Flow{static_cast<double>(last - first) / (to - from), from, to};
}

Timeline::Timeline(const Simulation& simulation, std::vector<Sample> earlier)
    : simulation_(simulation), samples_(std::move(earlier)) {
  if (samples_.empty()) sample();
}

uint64_t Timeline::next_step() const {
  const uint64_t interval = world_of(simulation_).measure_setup.interval;
  return (samples_.back().step / interval + 1) * interval;
}

void Timeline::sample() {
  StepSummary now = backend_of(simulation_).summary();
  if (!samples_.empty() && samples_.back().step == now.counters.step) return;
  samples_.push_back({now.counters.step, static_cast<uint64_t>(now.speed_sums.people), std::move(now.exit_counts),
                      std::move(now.areas), std::move(now.states)});
}

Occupancy Timeline::occupancy(size_t area, const Sample& from, const Sample& to) const {
  const auto people = static_cast<double>(to.areas[area].people - from.areas[area].people);
  if (people == 0) return {};
  return {people / (to.step - from.step) / world_of(simulation_).measure_setup.area_sizes[area],
          static_cast<double>(to.areas[area].speed - from.areas[area].speed) / people * kVelocityUnit};
}

Occupancy Timeline::occupancy(size_t area, double from, double to) const {
  const auto nearest = [&](double time) -> const Sample& {
    return *std::ranges::min_element(samples_, {},
                                     [&](const Sample& s) { return std::abs(seconds_at(s.step) - time); });
  };
  return occupancy(area, nearest(from), nearest(to));
}

std::vector<MapResult> map_of(const Simulation& simulation) {
  const World& world = world_of(simulation);
  const MeasureSetup& map = world.measure_setup;
  const MeasureSums measure_sums = backend_of(simulation).measure_sums();
  const auto steps = static_cast<double>(std::max<uint64_t>(simulation.statistics().step, 1));
  std::vector<MapResult> cells;
  for (uint32_t cell = 0; cell < map.tiles.cells(); ++cell) {
    const double size = map.map_sizes[cell];
    if (size == 0) continue;
    const Point at = map.tiles.coordinates(cell);
    const MapCell& sums = measure_sums.map[cell];
    const uint32_t now = measure_sums.map_now[cell];
    const double mean = static_cast<double>(sums.total + now) / steps / size;
    const uint64_t crowded = sums.crowded + (now > map.map_limits[cell] ? 1 : 0);
    cells.push_back({world.plan.to_user(map.tiles.view().centre(at.x, at.y)), size, mean,
                     std::max(mean, std::max(sums.peak, now) / size / map.interval),
                     std::min(seconds_at(crowded * map.interval), steps / kStepsPerSecond),
                     world.plan.level_at(map.tiles.view().centre(at.x, at.y))});
  }
  std::ranges::sort(cells, {},
                    [](const MapResult& cell) { return std::tuple(cell.level, cell.centre.y, cell.centre.x); });
  return cells;
}

char level_of_service(double density) {
  constexpr double kSquareFoot = 0.09290304;
  constexpr std::array kLeastSquareFeet{35, 25, 15, 10, 5};
  return static_cast<char>(
      'A' + std::ranges::count_if(kLeastSquareFeet, [&](int feet) { return density * feet * kSquareFoot > 1; }));
}

}  // namespace crowdsim
