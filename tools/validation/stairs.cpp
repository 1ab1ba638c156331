// These are the RiMEA tests that have stairs.
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "tools/validation/helpers.h"

namespace crowdsim::validation {
namespace {

/// One person walks 10 m along the slope. The bounds are those of test 1: 0.4 m, 1 s and 5 %.
Case rimea_2_or_3(bool up) {
  Scenario scenario = building({rectangle(-5, 0, 0, 2), rectangle(8, 0, 13, 2)}, 6,
                               up ? rectangle(12, 0, 13, 2) : rectangle(-5, 0, -4, 2), up ? 1 : 0);
  Stair& stair = add_stair(scenario, 0, {0, 1}, {8, 1}, 2);
  stair.speed_up = 0.6;
  stair.speed_down = 0.9;
  const double speed = up ? 0.6 : 0.9;
  Crowd& crowd = add_crowd(scenario, up ? rectangle(-4, 0.5, -3, 1.5) : rectangle(11, 0.5, 12, 1.5), 1);
  crowd.floor = {up ? "0" : "1"};
  crowd.speed = Distribution::constant(1.34);
  for (const double x : {up ? 0 : 8, up ? 8 : 0}) scenario.lines.push_back({{}, {x, 0}, {x, 2}, stair.name});
  const auto observe = [](Simulation& simulation) {
    run_until(simulation, 60);
    return times_between_lines(simulation);
  };
  return {up ? "RiMEA 2" : "RiMEA 3", 1, {{scenario, observe}}, [=](const Runs& runs) {
            return Checks{between(fmt::format("time for 10 m {} at {} m/s", up ? "up" : "down", speed), runs[0][0],
                                  9.6 / (1.05 * speed) - 1, 10.4 / (0.95 * speed) + 1, "s")};
          }};
}

/// Each storey has two corridors of 1 m with rooms of 2 x 3 m on both sides, a cross corridor, and a stair of 2 m. The
/// sizes and numbers of rooms are the guideline's, and the layout is our own.
Scenario three_storeys(const Distribution& speed) {
  std::vector<std::string> floors;
  std::vector<std::vector<std::string>> rooms(3);
  for (int floor = 0; floor < 3; ++floor) {
    std::vector<std::string> parts{rectangle(0, 3, 22, 4), rectangle(0, 10, 22, 11), rectangle(10, 3, 12, 11)};
    for (int i = 0; i < 44; ++i) {
      const int row = i / 11;
      const double x = 2 * (i % 11);
      const double y = std::array{0, 4, 7, 11}.at(row);
      const bool inner = row == 1 || row == 2;
      // The cross corridor and the stairwell take six rooms, and the way out two more.
      if (inner ? x >= 10 && x < 16 : floor == 0 && row == 0 && x >= 10 && x < 14) continue;
      parts.push_back(rooms[floor].emplace_back(rectangle(x + 0.05, y + 0.05, x + 1.95, y + 2.95)));
      const double door = row % 2 == 0 ? y + 3 : y;
      parts.push_back(rectangle(x + 0.5, door - 0.1, x + 1.5, door + 0.1));
    }
    // Flights run north and south beside each other, from one corridor to the other.
    const std::array landings{joined({rectangle(12, 4, 14, 4.5), rectangle(11, -2, 13, 3)}),
                              joined({rectangle(12, 4, 14, 4.5), rectangle(12, 9.5, 16, 10)}),
                              rectangle(14, 4, 16, 4.5)};
    parts.push_back(landings.at(floor));
    floors.push_back(joined(parts));
  }
  Scenario scenario = building(floors, 3, rectangle(11, -2, 13, -1), 0);
  add_stair(scenario, 0, {13, 4.5}, {13, 9.5}, 2);
  add_stair(scenario, 1, {15, 9.5}, {15, 4.5}, 2);
  for (int floor = 0; floor < 3; ++floor) {
    for (const std::string& room : rooms[floor]) {
      Crowd& crowd = add_crowd(scenario, room, 4);
      crowd.floor = {std::to_string(floor)};
      crowd.speed = speed;
    }
  }
  return scenario;
}

Case rimea_8(bool full) {
  Case test{"RiMEA 8", 1, {}, {}};
  std::vector<std::string> labels;
  const auto add = [&](double mean, double spread) {
    const Distribution speed{Distribution::Kind::kUniform, mean, 0, mean - spread, mean + spread};
    test.trials.push_back({three_storeys(speed), time_to_clear});
    labels.push_back(spread == 0 ? fmt::format("time, all at {} m/s", mean)
                                 : fmt::format("time at {} +- {} m/s", mean, spread));
  };
  for (const double mean : full ? std::vector{0.5, 0.75, 1.0, 1.25, 1.5} : std::vector{1.0, 1.5}) add(mean, 0);
  for (const double spread : full ? std::vector{0.25, 0.5} : std::vector{0.5}) add(1, spread);
  test.judge = [labels](const Runs& runs) {
    Checks checks;
    for (size_t i = 0; i < runs.size(); ++i) checks.push_back(noted(labels[i], runs[i][0], "s"));
    const auto emptied = std::ranges::count_if(runs, [](const Numbers& run) { return !std::isnan(run[0]); });
    const auto all = static_cast<double>(runs.size());
    checks.push_back(between("set-ups in which all 448 leave", static_cast<double>(emptied), all, all, ""));
    return checks;
  };
  return test;
}

Case rimea_13() {
  Scenario scenario = building({joined({rectangle(0, 0, 5, 8), rectangle(5, 3, 17, 5)}), rectangle(19.6, 3, 20.6, 5)},
                               1.5, rectangle(20.1, 3, 20.6, 5), 1);
  add_stair(scenario, 0, {17, 4}, {19.6, 4}, 2);
  add_crowd(scenario, rectangle(0, 0, 5, 8), 150).profiles = {{"adults", 1}};
  for (const std::string& area : {rectangle(3, 3, 5, 5), rectangle(7, 3, 9, 5), rectangle(15, 3, 17, 5)})
    add_area(scenario, area);
  const auto observe = [](Simulation& simulation) {
    run_until(simulation, 300);
    const auto density = [&](size_t area, double from, double to) {
      return simulation.area_mean(area, from, to).density;
    };
    return Numbers{density(0, 5, 30), density(1, 8, 14), density(2, 12, 18), density(2, 30, 45),
                   clear_time(simulation)};
  };
  return {"RiMEA 13", 2, {{scenario, observe}}, [](const Runs& runs) {
            const Numbers& run = runs[0];
            return Checks{
                noted("density in the corridor, before the queue reaches it", run[1], "1/m2"),
                between("density at the room's exit", run[0], run[1], HUGE_VAL, "1/m2"),
                noted("density at the stair's foot, early", run[2], "1/m2"),
                between("density at the stair's foot, later", run[3], std::max(run[1], run[2]), HUGE_VAL, "1/m2"),
                between("time", run[4], -HUGE_VAL, 300, "s")};
          }};
}

/// A hundred people go from one upper room to another: 24 m down one stair and up another, or round a corridor on the
/// same floor. The guideline only asks for the choice to be documented, so the bounds come from the walking times. The
/// two flights cost as much as 11 m more on the level, so the stairs lose 7 s, lose 3 s and save 16 s. At 7 s most must
/// stay on the level, at 3 s the queue must send some each way, and at 16 s nearly all must take the stairs.
Case rimea_14() {
  struct Detour {
    double aside;   ///< The corridor runs this many metres to the side.
    double metres;  ///< From the middle of the crowd, that makes the level way this much longer.
    double low;     ///< The two bounds are percentages of people on the stairs.
    double high;
  };
  static constexpr std::array<Detour, 3> kDetours{{{4, 2, 0, 25}, {7, 7, 10, 90}, {20, 32, 90, 100}}};
  const auto judge = [](const Runs& runs) {
    Checks checks;
    for (size_t i = 0; i < runs.size(); ++i) {
      const Detour detour = kDetours[i];
      checks.push_back(between(fmt::format("take the stairs if the level way is about {} m longer", detour.metres),
                               runs[i][0], detour.low, detour.high, "%"));
    }
    return checks;
  };
  Case test{"RiMEA 14", 2, {}, judge};
  const auto observe = [](Simulation& simulation) {
    run_until(simulation, 300);
    return Numbers{simulation.statistics().finished() ? static_cast<double>(simulation.crossings()[0].size()) : NAN};
  };
  for (const Detour detour : kDetours) {
    const std::string upper =
        joined({rectangle(-8, -4, 0, 4), rectangle(24, -4, 32, 4), rectangle(-2, 0, 0, detour.aside + 3),
                rectangle(-2, detour.aside + 1, 26, detour.aside + 3), rectangle(24, 0, 26, detour.aside + 3)});
    Scenario scenario = building({rectangle(5, -1, 19, 1), upper}, 3, rectangle(31, -4, 32, 4), 1);
    add_stair(scenario, 0, {5, 0}, {0, 0}, 2);
    add_stair(scenario, 0, {19, 0}, {24, 0}, 2);
    Crowd& crowd = add_crowd(scenario, rectangle(-8, -4, -2, 4), 100);
    crowd.floor = {"1"};
    crowd.profiles = {{"adults", 1}};
    add_line(scenario, {12, -1}, {12, 1});
    test.trials.push_back({scenario, observe});
  }
  return test;
}

}  // namespace

void add_stairs(Suite& suite, const Options& options) {
  suite.cases.insert(suite.cases.end(),
                     {rimea_2_or_3(true), rimea_2_or_3(false), rimea_8(options.full), rimea_13(), rimea_14()});
}

}  // namespace crowdsim::validation
