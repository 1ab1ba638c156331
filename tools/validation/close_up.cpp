// These cases look at single people in a stream: how straight they walk, how near they come, and on which side they
// pass.
#include <fmt/format.h>

#include <algorithm>
#include <numbers>

#include "tools/validation/helpers.h"

namespace crowdsim::validation {
namespace {

Scenario stream(double length, double width, double density) {
  Scenario scenario = periodic_corridor(length, width);
  Crowd& crowd = add_crowd(scenario, scenario.walkable.value, std::lround(density * length * width));
  crowd.direction = {1, 0};
  crowd.speed = kHermesSpeed;
  return scenario;
}

/// Returns the mean change of direction from one second's walk to the next, in degrees.
Numbers turn_rate(Simulation& simulation) {
  const double length = simulation.layout().plan.high.x;
  run_until(simulation, 3);
  std::vector<Person> before = simulation.people();
  Numbers bearings(before.size(), NAN);
  Numbers turns;
  run_until(simulation, 18, [&] {
    const std::vector<Person> now = simulation.people();
    for (size_t i = 0; i < now.size(); ++i) {
      const double bearing = std::atan2(now[i].position.y - before[i].position.y,
                                        std::remainder(now[i].position.x - before[i].position.x, length));
      if (!std::isnan(bearings[i])) turns.push_back(std::abs(bearing - bearings[i]) * 180 / std::numbers::pi);
      bearings[i] = bearing;
    }
    before = now;
  });
  return {mean_of(turns)};
}

/// Returns the mean distance to the nearest neighbour, and the 10th percentile of the distance to the nearer wall.
Numbers distances_kept(Simulation& simulation) {
  const Position size = simulation.layout().plan.high;
  run_until(simulation, 10);
  Numbers to_people;
  Numbers to_walls;
  run_until(simulation, 20, [&] {
    const std::vector<Person> people = simulation.people();
    for (const Person& self : people) {
      double nearest = HUGE_VAL;
      for (const Person& other : people) {
        if (other.id != self.id)
          nearest = std::min(nearest, std::hypot(std::remainder(other.position.x - self.position.x, size.x),
                                                 other.position.y - self.position.y));
      }
      to_people.push_back(nearest);
      to_walls.push_back(std::min(self.position.y, size.y - self.position.y));
    }
  });
  return {mean_of(to_people), percentile(to_walls, 0.1)};
}

/// The references are from the Hermes runs in a corridor 1.8 m wide.
Case in_a_corridor() {
  return {"Close up",
          3,
          {{stream(40, 1.8, 0.5), turn_rate},
           {stream(20, 1.8, 1.1), turn_rate},
           {stream(20, 1.8, 1.6), distances_kept},
           {stream(12, 1.8, 2.5), distances_kept}},
          [](const Runs& runs) {
            return Checks{between("turn rate at 0.5 per m2 (2.4 measured)", runs[0][0], -HUGE_VAL, 3.6, "deg/s"),
                          between("turn rate at 1.1 per m2", runs[1][0], -HUGE_VAL, 5, "deg/s"),
                          close_to("distance from the wall, 10th percentile", runs[2][1], 0.25, "m"),
                          close_to("nearest neighbour at 2.5 per m2", runs[3][0], 0.5, "m")};
          },
          10,
          true};
}

/// People enter a corridor of 20 x 4 m anywhere across both ends. Returns the percentage of meetings in its middle half
/// in which they pass on the right.
Numbers passing_side(Simulation& simulation) {
  std::map<std::pair<uint32_t, uint32_t>, double> meetings;
  run_until(simulation, 120, [&] {
    const std::vector<Person> people = simulation.people();
    for (const Person& east : people) {
      for (const Person& west : people) {
        if (east.heading.x > 0 && west.heading.x < 0 && std::abs(east.position.x - 10) < 5 &&
            std::abs(west.position.x - east.position.x) < 0.5)
          meetings.try_emplace({east.id, west.id}, east.position.y < west.position.y ? 100 : 0);
      }
    }
  });
  Numbers sides;
  for (const auto& [pair, side] : meetings) sides.push_back(side);
  return {mean_of(sides)};
}

Case keeping_right() {
  Scenario scenario = plan_of(rectangle(-2, 0, 22, 4), {rectangle(21.5, 0, 22, 4), rectangle(-2, 0, -1.5, 4)});
  add_crowd(scenario, rectangle(-1, 0, 0, 4), 0, 1).inflows = {{0, 50, 40}};
  add_crowd(scenario, rectangle(20, 0, 21, 4), 0, 2).inflows = {{0, 50, 40}};
  return {"Sparse counterflow",
          3,
          {{scenario, passing_side}},
          [](const Runs& runs) { return Checks{between("pass on the right (98 measured)", runs[0][0], 90, 100, "%")}; },
          10,
          true};
}

/// Two meet head-on, exactly in line or 15 cm out of it on the wrong side. Returns the least gap between their bodies.
Case runners() {
  const auto observe = [](Simulation& simulation) {
    double least = HUGE_VAL;
    for (int step = 0; step < 10 * kStepsPerSecond; ++step) {
      simulation.step();
      const std::vector<Person> two = simulation.people();
      least = std::min(least, distance(two[0].position, two[1].position) - two[0].radius - two[1].radius);
    }
    return Numbers{least};
  };
  static constexpr std::array kSpeeds{1.34, 3.5, 5.0};
  Case test{"Head-on",
            1,
            {},
            [](const Runs& runs) {
              Checks checks;
              for (size_t i = 0; i < kSpeeds.size(); ++i)
                checks.push_back(between(fmt::format("least gap at {} m/s", kSpeeds.at(i)),
                                         std::min(runs[2 * i][0], runs[2 * i + 1][0]), 0, HUGE_VAL, "m"));
              return checks;
            },
            1,
            true};
  for (const double speed : kSpeeds) {
    for (const double offset : {0.0, 0.15}) {
      Scenario scenario = plan_of(rectangle(-60, -5, 60, 5), {});
      for (const double way : {1.0, -1.0}) {
        Crowd& crowd = scenario.crowds.emplace_back();
        crowd.direction = {way, 0};
        crowd.people = {{.position = {-2.5 * speed * way, offset * way / 2}, .speed = speed}};
      }
      test.trials.push_back({scenario, observe});
    }
  }
  return test;
}

}  // namespace

void add_close_up(Suite& suite, const Options& /*options*/) {
  suite.cases.insert(suite.cases.end(), {in_a_corridor(), keeping_right(), runners()});
}

}  // namespace crowdsim::validation
