#include "tools/validation/helpers.h"

#include <fmt/format.h>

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
