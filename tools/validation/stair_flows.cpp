// These cases compare stairs, escalators and a stairwell with published figures. docs/validation.md names the sources.
#include <fmt/format.h>

#include <algorithm>

#include "tools/validation/helpers.h"

namespace crowdsim::validation {
namespace {

/// A flight of 17 steps rises 3 m over this many metres.
constexpr double kFlightRun = 4.8;

/// Two halls are joined by a flight, on whose middle lies the line. The exits are at their far ends.
Scenario two_halls(double width, uint64_t going_up, uint64_t going_down) {
  Scenario scenario = building({rectangle(-12, -5, 0, 5), rectangle(kFlightRun, -5, kFlightRun + 12, 5)}, 3,
                               rectangle(-12, -5, -11, 5), 0);
  scenario.exits.push_back({{"2"}, {rectangle(kFlightRun + 11, -5, kFlightRun + 12, 5)}, {"1"}});
  const Stair& stair = add_stair(scenario, 0, {0, 0}, {kFlightRun, 0}, width);
  scenario.lines.push_back({{}, {kFlightRun / 2, -width / 2}, {kFlightRun / 2, width / 2}, stair.name});
  const auto depth = [](uint64_t people) { return 1 + static_cast<double>(people) / 25; };
  if (going_up > 0) add_crowd(scenario, rectangle(-depth(going_up), -5, -1, 5), going_up, 2);
  if (going_down > 0)
    add_crowd(scenario, rectangle(kFlightRun + 1, -5, kFlightRun + depth(going_down), 5), going_down, 1).floor = {"1"};
  return scenario;
}

Numbers flow_over_flight(Simulation& simulation) {
  run_until(simulation, 400);
  return {door_flow(simulation)};
}

/// The span runs from the SFPE flow, which loses 0.15 m on each side, to Fruin's highest going up and Burghardt's going
/// down. Nothing is published for both ways at once, so there the bound is ours: four fifths of the SFPE flow.
Case stair_capacity(double width, bool fitted) {
  const auto people = static_cast<uint64_t>(50 * width);
  const double least = 1.01 * (width - 0.3) / width;
  const auto judge = [=](const Runs& flows) {
    return Checks{between("flow up", flows[0][0] / width, std::min(least, 0.85), 1.03, "1/(m s)"),
                  between("flow down", flows[1][0] / width, least, 1.2, "1/(m s)"),
                  between("flow both ways", flows[2][0] / width, 0.8 * least, 1.2, "1/(m s)")};
  };
  return {fmt::format("Stair {:.1f} m", width),
          3,
          {{two_halls(width, people, 0), flow_over_flight},
           {two_halls(width, 0, people), flow_over_flight},
           {two_halls(width, people / 2, people / 2), flow_over_flight}},
          judge,
          10,
          fitted};
}

/// About 66 a minute are seen in the field, and Fruin gives 103 under a constant queue.
Case escalator() {
  Scenario scenario = two_halls(1, 80, 0);
  scenario.stairs[0].kind = Stair::Kind::kEscalator;
  return {
      "Escalator",
      3,
      {{scenario, flow_over_flight}},
      [](const Runs& flows) { return Checks{between("flow of 1 m at 0.5 m/s", 60 * flows[0][0], 66, 103, "1/min")}; },
      10,
      true};
}

/// Two flights of 1.2 m lie side by side. The stream from above turns on the landing between them, where a door of
/// 0.9 m brings another. It lies opposite the upper flight, or in the wall beside it.
Scenario stairwell(bool door_is_opposite) {
  const std::string landing = rectangle(-1.4, 0, 0, 2.6);
  const std::string room = door_is_opposite
                               ? joined({rectangle(-1.6, 0.15, -1.4, 1.05), rectangle(-8, -2.5, -1.6, 3.5)})
                               : joined({rectangle(-1.15, -0.2, -0.25, 0), rectangle(-4, -6.5, 2, -0.2)});
  Scenario scenario = building({rectangle(kFlightRun, -1, kFlightRun + 5, 5), joined({landing, room}),
                                rectangle(kFlightRun, -3, kFlightRun + 7, 4)},
                               3, rectangle(kFlightRun + 4, -1, kFlightRun + 5, 5), 0);
  const Text lower = add_stair(scenario, 0, {kFlightRun, 2}, {0, 2}, 1.2).name;
  const Text upper = add_stair(scenario, 1, {0, 0.6}, {kFlightRun, 0.6}, 1.2).name;
  add_crowd(scenario, door_is_opposite ? rectangle(-8, -2.5, -2, 3.5) : rectangle(-4, -6.5, 2, -0.5), 60).floor = {"1"};
  add_crowd(scenario, rectangle(kFlightRun + 0.5, -3, kFlightRun + 7, 4), 60).floor = {"2"};
  scenario.lines.push_back({{}, {1, 1.4}, {1, 2.6}, lower});
  scenario.areas.push_back({{}, {rectangle(0, 0, kFlightRun, 1.2)}, upper});
  scenario.areas.push_back({{}, {landing}, {"1"}});
  return scenario;
}

/// Boyce found 50 % and Galea up to 60 % from the floor. By the SFPE method, movement stops at 3.76 per m2.
Case merging() {
  const auto observe = [](Simulation& simulation) {
    constexpr double kFrom = 20;  // Both streams queue from this time to kTo.
    constexpr double kTo = 90;
    run_until(simulation, kTo);
    Numbers from_floor;
    const auto lines = simulation.crossings();
    for (const Crossing& crossing : lines[0]) {
      if (crossing.time() > kFrom) from_floor.push_back(crossing.id <= 60 ? 100 : 0);
    }
    return Numbers{mean_of(from_floor),
                   std::max(simulation.area_mean(0, kFrom, kTo).density, simulation.area_mean(1, kFrom, kTo).density)};
  };
  const auto judge = [](const Runs& runs) {
    return Checks{between("the floor's share, door opposite the flight", runs[0][0], 50, 60, "%"),
                  between("the floor's share, door beside it", runs[1][0], 50, 60, "%"),
                  between("density on flight or landing", std::max(runs[0][1], runs[1][1]), -HUGE_VAL, 3.76, "1/m2")};
  };
  return {"Stairwell", 4, {{stairwell(true), observe}, {stairwell(false), observe}}, judge, 20, true};
}

}  // namespace

void add_stair_flows(Suite& suite, const Options& /*options*/) {
  suite.cases.insert(suite.cases.end(), {stair_capacity(1.2, true), stair_capacity(2.4, false), stair_capacity(4, true),
                                         escalator(), merging()});
}

}  // namespace crowdsim::validation
