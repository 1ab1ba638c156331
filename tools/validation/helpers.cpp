#include "tools/validation/helpers.h"

#include <fmt/format.h>

#include "sim/api/internal.h"
#include "sim/world/world.h"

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

Timeline run_until(Simulation& simulation, double seconds, const std::function<void()>& watch) {
  Timeline timeline(simulation);
  for (Statistics now = simulation.statistics(); !now.finished() && now.time() < seconds;
       now = simulation.statistics()) {
    simulation.step(static_cast<int>(timeline.next_step() - now.step));
    timeline.sample();
    if (watch) watch();
  }
  return timeline;
}

double clear_time(const Simulation& simulation) {
  const Statistics end = simulation.statistics();
  return end.finished() ? end.time() : NAN;
}

double steady_flow(const Simulation& simulation) {
  const std::optional<Flow> flow = flow_of(passages_of(simulation).at(0));
  return flow && simulation.statistics().finished() ? flow->per_second : NAN;
}

Numbers time_to_clear(Simulation& simulation) {
  run_until(simulation, kTimeLimit);
  return {clear_time(simulation)};
}

Numbers times_between_lines(const Simulation& simulation) {
  const auto lines = passages_of(simulation);
  Numbers times(world_of(simulation).start.arrivals.size(), NAN);
  for (const Passage& passage : lines[1]) times[passage.id - 1] = seconds_at(passage.step);
  for (const Passage& passage : lines[0]) times[passage.id - 1] -= seconds_at(passage.step);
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
