// These are the single-floor tests of the RiMEA and IMO guidelines that end with everyone out. The others are in
// fundamental_diagram.cpp and stairs.cpp.
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "tools/validation/helpers.h"

namespace crowdsim::validation {
namespace {

using Kind = Distribution::Kind;

/// The room measures 8 x 5 m, with a 1 m exit in the middle of a short wall.
Scenario small_room(uint64_t people) {
  Scenario scenario = plan_of(joined({rectangle(0, 0, 8, 5), rectangle(8, 2, 8.3, 3), rectangle(8.3, 0, 12, 5)}),
                              {rectangle(11, 0, 12, 5)});
  add_crowd(scenario, rectangle(0, 0, 8, 5), people);
  add_line(scenario, {8.15, 2}, {8.15, 3});
  return scenario;
}

Case rimea_1() {
  Scenario scenario = plan_of(rectangle(-2, 0, 42, 2), {rectangle(41, 0, 42, 2)});
  add_crowd(scenario, rectangle(-1, 0.5, 0, 1.5), 1).speed = Distribution::constant(1.33);
  add_line(scenario, {0, 0}, {0, 2});
  add_line(scenario, {40, 0}, {40, 2});
  const auto observe = [](Simulation& simulation) {
    run_until(simulation, 60);
    return times_between_lines(simulation);
  };
  return {"RiMEA 1", 1, {{scenario, observe}}, [](const Runs& runs) {
            return Checks{between("time for 40 m", runs[0][0], 26, 34, "s")};
          }};
}

Case rimea_5() {
  Scenario scenario = small_room(10);
  scenario.crowds[0].premovement = {Kind::kUniform, 55, 0, 10, 100};
  scenario.interval = 0.05;
  // Someone has set off once they head somewhere and move; being jostled by a passer-by is neither.
  const auto observe = [](Simulation& simulation) {
    Numbers errors(10, NAN);
    run_until(simulation, 150, [&] {
      for (const Person& person : simulation.people()) {
        double& error = errors[person.id - 1];
        if (!std::isnan(error) || person.velocity.x * person.heading.x + person.velocity.y * person.heading.y < 0.02)
          continue;
        error = std::abs(simulation.statistics().time() - simulation.travel_times().at(person.id - 1).started);
      }
    });
    return Numbers{static_cast<double>(std::ranges::count_if(errors, [](double error) { return error <= 0.5; }))};
  };
  return {"RiMEA 5", 2, {{scenario, observe}}, [](const Runs& runs) {
            return Checks{between("set off within 0.5 s of their own time", runs[0][0], 10, 10, "people")};
          }};
}

Case rimea_6() {
  Scenario scenario =
      plan_of(joined({rectangle(0, 0, 12, 2), rectangle(10, 0, 12, 12)}), {rectangle(10, 11.5, 12, 12)});
  add_crowd(scenario, rectangle(0, 0, 6, 2), 20);
  scenario.interval = 1.0 / kStepsPerSecond;
  const auto observe = [](Simulation& simulation) {
    double outside = 0;
    run_until(simulation, 60, [&] {
      for (const Person& person : simulation.people()) {
        const auto [x, y] = person.position;
        outside += x <= 0 || y <= 0 || x >= 12 || (x <= 10 && y >= 2) ? 1 : 0;
      }
    });
    return Numbers{static_cast<double>(simulation.statistics().arrived), outside};
  };
  return {"RiMEA 6", 2, {{scenario, observe}}, [](const Runs& runs) {
            return Checks{between("get round the corner", runs[0][0], 20, 20, "people"),
                          between("positions beyond a wall", runs[0][1], 0, 0, "")};
          }};
}

/// Fifty of one age walk 10 m in lanes of their own. The bounds are three standard errors of one run's figure.
Case rimea_7() {
  static constexpr std::array<std::pair<int, double>, 6> kAges{
      {{20, 1.62}, {30, 1.54}, {40, 1.48}, {50, 1.41}, {60, 1.27}, {70, 1.07}}};
  constexpr double kSd = 0.25;
  Case test{"RiMEA 7", 2, {}, [](const Runs& runs) {
              Checks checks;
              double sd = 0;
              for (size_t i = 0; i < runs.size(); ++i) {
                const auto [age, mean] = kAges[i];
                const double bound = 3 * kSd / std::sqrt(50);
                checks.push_back(
                    between(fmt::format("mean speed at age {}", age), runs[i][0], mean - bound, mean + bound, "m/s"));
                sd += runs[i][1] / static_cast<double>(runs.size());
              }
              checks.push_back(between("standard deviation", sd, kSd * (1 - 3 / std::sqrt(600)),
                                       kSd * (1 + 3 / std::sqrt(600)), "m/s"));
              return checks;
            }};
  const auto observe = [](Simulation& simulation) {
    run_until(simulation, 90);
    double sum = 0;
    double squares = 0;
    for (const double time : times_between_lines(simulation)) {
      sum += 10 / time;
      squares += 100 / (time * time);
    }
    return Numbers{sum / 50, std::sqrt((squares - sum * sum / 50) / 49)};
  };
  for (const auto& [age, mean] : kAges) {
    Scenario scenario = plan_of(rectangle(-4, 0, 12, 150), {rectangle(11, 0, 12, 150)});
    scenario.route_cell = 0.5;
    Crowd& crowd = scenario.crowds.emplace_back();
    crowd.speed = {Kind::kNormal, mean, kSd, mean - 3 * kSd, mean + 3 * kSd};
    for (int lane = 0; lane < 50; ++lane) crowd.people.push_back({{-3, 1.5 + 3 * lane}});
    add_line(scenario, {0, 0}, {0, 150});
    add_line(scenario, {10, 0}, {10, 150});
    test.trials.push_back({scenario, observe});
  }
  return test;
}

Case rimea_9(bool full) {
  Case test{"RiMEA 9", 1, {}, [](const Runs& runs) {
              return Checks{noted("time with four doors", runs[0][0], "s"),
                            noted("time with two doors", runs[1][0], "s"),
                            between("ratio", runs[1][0] / runs[0][0], 1.5, 2.5, "")};
            }};
  for (const int doors : {4, 2}) {
    std::vector<std::string> floor{rectangle(0, 0, 30, 20)};
    std::vector<std::string> exits;
    for (int door = 0; door < doors; ++door) {
      const double x = door % 2 == 0 ? 4 : 25;
      floor.push_back(door < 2 ? rectangle(x, -1.5, x + 1, 0) : rectangle(x, 20, x + 1, 21.5));
      exits.push_back(door < 2 ? rectangle(x, -1.5, x + 1, -1) : rectangle(x, 21, x + 1, 21.5));
    }
    Scenario scenario = plan_of(joined(floor), exits);
    add_crowd(scenario, rectangle(2, 2, 28, 18), full ? 1000 : 500);
    test.trials.push_back({scenario, time_to_clear});
  }
  return test;
}

Case rimea_10() {
  constexpr double kWall = 0.05;  // half its thickness
  std::vector<std::string> floor{rectangle(0, 5, 19, 6), rectangle(6, 5, 7.2, 12)};
  Scenario scenario = plan_of("", {rectangle(6, 11.5, 7.2, 12), rectangle(18.5, 5, 19, 6)});
  for (int room = 0; room < 12; ++room) {
    const int column = room % 6;
    const double left = room == 2 ? 7.2 : 3 * column;
    const double right = 3 * column + 3;
    const double middle = (left + right) / 2;
    floor.push_back(
        rectangle(left + kWall, room < 6 ? 6 + 2 * kWall : 0, right - kWall, room < 6 ? 11 : 5 - 2 * kWall));
    add_crowd(scenario, floor.back(), room == 2 ? 1 : 2, column < 4 ? 1 : 2);
    floor.push_back(rectangle(middle - 0.45, room < 6 ? 5.5 : 4.5, middle + 0.45, room < 6 ? 6.5 : 5.5));
  }
  scenario.walkable = {joined(floor)};
  const auto observe = [](Simulation& simulation) {
    run_until(simulation, 120);
    const std::vector<uint64_t> exits = simulation.statistics().exits;
    return Numbers(exits.begin(), exits.end());
  };
  return {"RiMEA 10", 2, {{scenario, observe}}, [](const Runs& runs) {
            return Checks{between("use the main exit", runs[0][0], 15, 15, "people"),
                          between("use the secondary exit", runs[0][1], 8, 8, "people")};
          }};
}

Case rimea_11(bool full) {
  Scenario scenario =
      plan_of(joined({rectangle(0, 0, 30, 20), rectangle(21, 20, 22, 21.5), rectangle(27, 20, 28, 21.5)}),
              {rectangle(21, 21, 22, 21.5), rectangle(27, 21, 28, 21.5)});
  add_crowd(scenario, rectangle(2, 2, full ? 18 : 10, 18), full ? 1000 : 500);
  const auto observe = [](Simulation& simulation) {
    run_until(simulation, kTimeLimit);
    const Statistics end = simulation.statistics();
    return Numbers{end.finished() ? 100.0 * static_cast<double>(end.exits[1]) / static_cast<double>(end.arrived) : NAN};
  };
  return {"RiMEA 11", 3, {{scenario, observe}}, [](const Runs& runs) {
            return Checks{between("take the farther exit", runs[0][0], 5, 50, "%")};
          }};
}

/// A jam is a density above 2 per m2 in the 2 x 2 m before a door, as a mean over the steady part of the run.
Case rimea_12() {
  Scenario scenario = plan_of(joined({rectangle(0, 0, 10, 10), rectangle(10, 4.5, 15, 5.5), rectangle(15, 0, 25, 10),
                                      rectangle(25, 4.5, 26.5, 5.5)}),
                              {rectangle(26, 4.5, 26.5, 5.5)});
  add_crowd(scenario, rectangle(0, 0, 5, 10), 150);
  add_line(scenario, {12, 4}, {12, 6});
  add_area(scenario, rectangle(8, 4, 10, 6));
  add_area(scenario, rectangle(23, 4, 25, 6));
  const auto observe = [](Simulation& simulation) {
    run_until(simulation, kTimeLimit);
    const std::optional<Flow> flow = steady_flow(simulation.crossings()[0]);
    if (!flow || !simulation.statistics().finished()) return Numbers(2, NAN);
    return Numbers{simulation.area_mean(0, flow->from, flow->to).density,
                   simulation.area_mean(1, flow->from, flow->to).density};
  };
  return {"RiMEA 12", 2, {{scenario, observe}}, [](const Runs& runs) {
            return Checks{between("density before the first door", runs[0][0], 2, HUGE_VAL, "1/m2"),
                          between("density before the second door", runs[0][1], -HUGE_VAL, 2, "1/m2")};
          }};
}

Case rimea_15() {
  Case test{"RiMEA 15", 1, {}, [](const Runs& runs) {
              return Checks{
                  between("time round the corner, between the straight ones", runs[2][0], runs[0][0], runs[1][0], "s")};
            }};
  for (Scenario scenario :
       {plan_of(rectangle(0, -6, 20, 45), {rectangle(0, 44, 20, 45)}),
        plan_of(rectangle(0, -6, 20, 76.4), {rectangle(0, 75.4, 20, 76.4)}),
        plan_of(joined({rectangle(0, -6, 20, 54), rectangle(0, 34, 31, 54)}), {rectangle(30, 34, 31, 54)})}) {
    add_crowd(scenario, rectangle(0, -6, 20, 0), 500);
    test.trials.push_back({scenario, time_to_clear});
  }
  return test;
}

/// The guideline's ceiling is below what people do, so it is the conservative preset's to meet.
Case imo_4(const Options& options) {
  Scenario scenario = small_room(100);
  scenario.model.name = {"conservative"};
  const auto observe = [](Simulation& simulation) {
    run_until(simulation, kTimeLimit);
    return Numbers{door_flow(simulation)};
  };
  const std::string label =
      fmt::format("flow with the {} model", options.overrides.model.value_or(scenario.model.name.value));
  return {"IMO 4", 3, {{scenario, observe}}, [=](const Runs& runs) {
            return Checks{between(label, runs[0][0], -HUGE_VAL, 1.33, "1/s")};
          }};
}

/// The time must rise with the counterflow. It must rise by a second, so that people who ignore each other fail.
Case imo_8() {
  static constexpr std::array kAgainst{0, 10, 50, 100};
  Case test{"IMO 8", 2, {}, [](const Runs& runs) {
              Checks checks{noted("time with nobody against", runs[0][0], "s")};
              for (size_t i = 1; i < runs.size(); ++i) {
                checks.push_back(between(fmt::format("time with {} against", kAgainst[i]), runs[i][0],
                                         runs[i - 1][0] + 1, HUGE_VAL, "s"));
              }
              return checks;
            }};
  const auto observe = [](Simulation& simulation) {
    run_until(simulation, 600);
    double last = NAN;
    const auto lines = simulation.crossings();
    for (const Crossing& passage : lines[0]) last = passage.id <= 100 ? seconds_at(passage.step) : last;
    return Numbers{simulation.statistics().finished() ? last : NAN};
  };
  for (const int against : kAgainst) {
    Scenario scenario = plan_of(joined({rectangle(0, 0, 10, 10), rectangle(10, 4, 20, 6), rectangle(20, 0, 30, 10)}),
                                {rectangle(29, 0, 30, 10), rectangle(0, 0, 1, 10)});
    add_crowd(scenario, rectangle(0, 0, 4, 10), 100, 1);
    add_crowd(scenario, rectangle(26, 0, 30, 10), against, 2);
    add_line(scenario, {20, 4}, {20, 6});
    test.trials.push_back({scenario, observe});
  }
  return test;
}

}  // namespace

void add_guidelines(Suite& suite, const Options& options) {
  suite.cases.insert(suite.cases.end(), {rimea_1(), rimea_5(), rimea_6(), rimea_7(), rimea_9(options.full), rimea_10(),
                                         rimea_11(options.full), rimea_12(), rimea_15(), imo_4(options), imo_8()});
}

}  // namespace crowdsim::validation
