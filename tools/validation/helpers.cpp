#include "tools/validation/helpers.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numbers>
#include <numeric>

namespace crowdsim::validation {

std::string joined(const std::vector<std::string>& shapes) {
  return fmt::format("GEOMETRYCOLLECTION ({})", fmt::join(shapes, ", "));
}

Scenario plan_of(const std::string& walkable, const std::vector<std::string>& exits) {
  Scenario scenario;
  scenario.walkable = {walkable};
  scenario.interval = 0.25;
  for (const std::string& exit : exits) scenario.exits.push_back({{std::to_string(scenario.exits.size() + 1)}, {exit}});
  return scenario;
}

Crowd& add_crowd(Scenario& scenario, const std::string& area, uint64_t count, int exit) {
  Crowd& crowd = scenario.crowds.emplace_back();
  crowd.area = {area};
  crowd.count = count;
  if (exit > 0) crowd.goals = {{std::to_string(exit)}};
  return crowd;
}

void add_line(Scenario& scenario, Position from, Position to) { scenario.lines.push_back({{}, from, to}); }
void add_area(Scenario& scenario, const std::string& area) { scenario.areas.push_back({{}, {area}}); }

Scenario periodic_corridor(double length, double width) {
  Scenario scenario = plan_of(rectangle(0, 0, length, width), {});
  scenario.periodic = true;
  scenario.interval = 1;
  return scenario;
}

Scenario single_file(double length, int people) {
  Scenario scenario = periodic_corridor(length, 0.5);
  Crowd& file = scenario.crowds.emplace_back();
  file.direction = {1, 0};
  for (int i = 0; i < people; ++i) file.people.push_back({{(i + 0.5) * length / people, 0.25}});
  return scenario;
}

Scenario building(const std::vector<std::string>& floors, double storey, const std::string& exit, int exit_floor) {
  Scenario scenario = plan_of("", {exit});
  for (const std::string& floor : floors) {
    const size_t number = scenario.floors.size();
    scenario.floors.push_back({{std::to_string(number)}, {floor}, storey * static_cast<double>(number)});
  }
  scenario.exits[0].floor = {std::to_string(exit_floor)};
  return scenario;
}

Stair& add_stair(Scenario& scenario, int lower, Position bottom, Position top, double width) {
  return scenario.stairs.emplace_back(Stair{{fmt::format("stair {}", scenario.stairs.size() + 1)},
                                            {{{std::to_string(lower)}, {std::to_string(lower + 1)}}},
                                            bottom,
                                            top,
                                            width});
}

Crowd& add_half_circle(Scenario& scenario, uint64_t people, double way) {
  const Line& line = scenario.lines[0];
  const Position middle{(line.from.x + line.to.x) / 2, (line.from.y + line.to.y) / 2};
  const double radius = std::sqrt(2 * static_cast<double>(people) / 3 / std::numbers::pi);
  std::vector<Position> arc;
  for (int i = 0; i <= 32; ++i) {
    const double angle = i * std::numbers::pi / 32;
    arc.push_back({middle.x + radius * std::cos(angle), middle.y + way * (0.5 + radius * std::sin(angle))});
  }
  return add_crowd(scenario, "POLYGON (" + ring_of(arc) + ")", people);
}

void run_until(Simulation& simulation, double seconds, const std::function<void()>& watch) {
  const uint64_t start = simulation.statistics().step;
  const uint64_t interval = first_step_from(simulation.layout().interval);
  simulation.run(seconds, [&](const Statistics& now) {
    if (watch && now.step > start && (now.step % interval == 0 || now.finished())) watch();
    return static_cast<int>(interval - now.step % interval);
  });
}

double clear_time(const Simulation& simulation) {
  const Statistics end = simulation.statistics();
  return end.finished() ? end.time() : NAN;
}

double door_flow(const Simulation& simulation) {
  const std::optional<Flow> flow = steady_flow(simulation.crossings().at(0));
  return flow && simulation.statistics().finished() ? flow->per_second : NAN;
}

double forward_speed(Simulation& simulation, double from, double to) {
  run_until(simulation, from);
  double sum = 0;
  run_until(simulation, to, [&] { sum += simulation.statistics().mean_forward_speed; });
  return sum / (to - from);
}

Numbers flow_and_areas(Simulation& simulation) {
  run_until(simulation, simulation.layout().last_start + 200);
  const Flow flow = steady_flow(simulation.crossings()[0]).value_or(Flow{NAN, 0, 0});
  Numbers numbers{simulation.statistics().finished() ? 0.0 : 100.0, flow.per_second};
  for (size_t area = 0; area < simulation.layout().areas.size(); ++area) {
    const AreaSample mean = simulation.area_mean(area, flow.from, flow.to);
    numbers.insert(numbers.end(), {mean.density, mean.speed});
  }
  return numbers;
}

double percentile(Numbers values, double fraction) {
  if (values.empty()) return NAN;
  const auto nth = values.begin() + std::lround(fraction * static_cast<double>(values.size() - 1));
  std::ranges::nth_element(values, nth);
  return *nth;
}

double mean_of(const Numbers& values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

double distance(Position a, Position b) { return std::hypot(a.x - b.x, a.y - b.y); }

Numbers time_to_clear(Simulation& simulation) {
  run_until(simulation, kTimeLimit);
  return {clear_time(simulation)};
}

Numbers times_between_lines(const Simulation& simulation) {
  const auto lines = simulation.crossings();
  Numbers times(simulation.layout().people, NAN);
  for (const Crossing& passage : lines[1]) times[passage.id - 1] = seconds_at(passage.step);
  for (const Crossing& passage : lines[0]) times[passage.id - 1] -= seconds_at(passage.step);
  return times;
}

Check between(std::string name, double measured, double low, double high, std::string unit) {
  std::string expected = fmt::format("{:.4g} to {:.4g}", low, high);
  if (std::isinf(low)) expected = fmt::format("at most {:.4g}", high);
  if (std::isinf(high)) expected = fmt::format("at least {:.4g}", low);
  if (low == high) expected = fmt::format("{:.4g}", low);
  return {std::move(name), expected, measured, std::move(unit), measured >= low && measured <= high, {}, low, high};
}

Check close_to(std::string name, double measured, double reference, std::string unit, std::string group) {
  Check check =
      between(std::move(name), measured, (1 - kTolerance) * reference, (1 + kTolerance) * reference, std::move(unit));
  check.expected = fmt::format("{:.3g} +- {:g} %", reference, 100 * kTolerance);
  check.reference = reference;
  check.group = std::move(group);
  return check;
}

Check noted(std::string name, double measured, std::string unit) {
  return {std::move(name), "", measured, std::move(unit), {}};
}

}  // namespace crowdsim::validation
