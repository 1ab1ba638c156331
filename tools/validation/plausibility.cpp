// These cases check what anyone who watches a crowd expects to see. No figures are published, so the bounds are ours.
#include <algorithm>

#include "tools/validation/helpers.h"

namespace crowdsim::validation {
namespace {

double deepest_overlap(const std::vector<Person>& people) {
  double deepest = 0;
  for (size_t i = 0; i < people.size(); ++i) {
    for (size_t j = 0; j < i; ++j) {
      const double apart =
          std::hypot(people[i].position.x - people[j].position.x, people[i].position.y - people[j].position.y);
      deepest = std::max(deepest, people[i].radius + people[j].radius - apart);
    }
  }
  return deepest;
}

Case queue() {
  Scenario dead_end = plan_of(rectangle(0, 0, 20, 2), {});
  add_crowd(dead_end, rectangle(2, 0, 20, 2), 100).direction = {1, 0};
  const auto at_rest = [](Simulation& simulation) {
    run_until(simulation, 80);
    return Numbers{simulation.statistics().mean_speed, deepest_overlap(simulation.people())};
  };

  Scenario door = plan_of(joined({rectangle(0, 0, 8, 8), rectangle(8, 3.5, 10, 4.5)}), {rectangle(9.5, 3.5, 10, 4.5)});
  add_crowd(door, rectangle(2, 0, 8, 8), 120);
  // Jitter is way that is walked and then undone: the path's length less the distance gained in each second.
  const auto shuffling = [](Simulation& simulation) {
    run_until(simulation, 10);
    double wasted = 0;
    double person_seconds = 0;
    for (int second = 0; second < 10; ++second) {
      const std::vector<Person> before = simulation.people();
      for (int step = 0; step < kStepsPerSecond; ++step) {
        simulation.step();
        const Statistics now = simulation.statistics();
        wasted += now.mean_speed * static_cast<double>(now.remaining) / kStepsPerSecond;
      }
      for (const Person& person : simulation.people()) {
        const Position from = std::ranges::find(before, person.id, &Person::id)->position;
        wasted -= std::hypot(person.position.x - from.x, person.position.y - from.y);
        ++person_seconds;
      }
    }
    return Numbers{wasted / person_seconds};
  };
  return {"Queue", 2, {{dead_end, at_rest}, {door, shuffling}}, [](const Runs& runs) {
            return Checks{between("speed at a dead end", runs[0][0], -HUGE_VAL, 0.03, "m/s"),
                          between("deepest overlap there", runs[0][1], -HUGE_VAL, 0.05, "m"),
                          between("jitter before a door", runs[1][0], -HUGE_VAL, 0.03, "m/s")};
          }};
}

/// One walker meets a row of 1, 3 or 7 who stand shoulder to shoulder, in the middle of their way. The lower bounds are
/// the delays of the shortest way round the row, so that walking through it fails.
Case standing_people() {
  Case test{"Standing people", 1, {}, [](const Runs& runs) {
              return Checks{between("delay to pass one", runs[1][0] - runs[0][0], 0.02, 1.5, "s"),
                            between("delay to pass a row of three", runs[2][0] - runs[0][0], 0.1, 4, "s"),
                            between("delay to pass a row of seven", runs[3][0] - runs[0][0], 0.4, 8, "s")};
            }};
  const auto observe = [](Simulation& simulation) {
    while (simulation.statistics().arrived == 0 && simulation.statistics().time() < 60) simulation.step();
    const Statistics end = simulation.statistics();
    return Numbers{end.arrived > 0 ? end.time() : NAN};
  };
  for (const int row : {0, 1, 3, 7}) {
    Scenario scenario = plan_of(rectangle(0, -4, 12, 4), {rectangle(11, -0.5, 12, 0.5)});
    scenario.crowds.resize(2);
    scenario.crowds[0].people = {{.position = {1, 0}, .speed = 1.34}};
    for (int i = 0; i < row; ++i)
      scenario.crowds[1].people.push_back({.position = {6, 0.45 * (i - (row - 1) / 2.0)}, .speed = 0});
    test.trials.push_back({scenario, observe});
  }
  return test;
}

/// Returns the percentage of a crowd that crosses the second of two lines, or NaN if someone is left.
Numbers percent_over_second_line(Simulation& simulation) {
  run_until(simulation, 200);
  if (!simulation.statistics().finished()) return {NAN};
  const auto lines = simulation.crossings();
  return {100.0 * static_cast<double>(lines[1].size()) / static_cast<double>(lines[0].size())};
}

Case width() {
  Scenario corner = plan_of(joined({rectangle(-20, -4, 4, 0), rectangle(0, -4, 4, 8)}), {rectangle(0, 7, 4, 8)});
  add_crowd(corner, rectangle(-20, -4, -2, 0), 150);
  add_line(corner, {0, 0}, {4, 0});
  add_line(corner, {2, 0}, {4, 0});

  Scenario exit = plan_of(joined({rectangle(-10, -8, 10, 0), rectangle(-3, 0, 3, 2)}), {rectangle(-3, 1.5, 3, 2)});
  add_crowd(exit, rectangle(-10, -8, 10, -2), 250);
  add_line(exit, {-3, 0.5}, {3, 0.5});
  add_line(exit, {-1, 0.5}, {1, 0.5});
  return {
      "Use of width", 2, {{corner, percent_over_second_line}, {exit, percent_over_second_line}}, [](const Runs& runs) {
        return Checks{between("outer half of a 4 m corner", runs[0][0], 15, 60, "%"),
                      between("middle third of a 6 m exit", runs[1][0], 20, 45, "%")};
      }};
}

/// Returns the time to clear, and the percentage of people who turn from one end of the room to the other more than
/// once. Both are NaN if someone is left.
Numbers time_and_turns(Simulation& simulation) {
  std::vector<int> ways(simulation.people().size());
  std::vector<double> farthest(ways.size(), NAN);
  std::vector<int> turns(ways.size());
  run_until(simulation, 600, [&] {
    for (const Person& person : simulation.people()) {
      constexpr double kTurn = 3;  // Walking back this many metres counts as a turn.
      int& way = ways[person.id - 1];
      double& mark = farthest[person.id - 1];
      const double gone = person.position.x - mark;
      if (std::abs(gone) > kTurn && gone * way <= 0) {
        turns[person.id - 1] += way == 0 ? 0 : 1;
        way = gone > 0 ? 1 : -1;
      }
      if (std::isnan(mark) || gone * way > 0) mark = person.position.x;
    }
  });
  if (!simulation.statistics().finished()) return {NAN, NAN};
  return {clear_time(simulation),
          100.0 * static_cast<double>(std::ranges::count_if(turns, [](int count) { return count > 1; })) /
              static_cast<double>(ways.size())};
}

/// A room of 40 x 12 m has a door of 1 m at the crowd's end. At the other end is one of 4 m or, to tempt people into
/// swinging between the two, another of 1 m.
Case jam_avoidance() {
  const auto room = [](double far_door, double avoid_jams) {
    Scenario scenario = plan_of(joined({rectangle(0, 0, 40, 12), rectangle(-2, 5.5, 0, 6.5),
                                        rectangle(40, 6 - far_door / 2, 42, 6 + far_door / 2)}),
                                {rectangle(-2, 0, -1.5, 12), rectangle(41.5, 0, 42, 12)});
    add_crowd(scenario, rectangle(1, 0, 16, 12), 400);
    scenario.avoid_jams = avoid_jams;
    return Trial{scenario, time_and_turns};
  };
  const double usual = Scenario{}.avoid_jams;
  return {"Avoiding a jam", 2, {room(4, usual), room(4, 0), room(1, usual)}, [](const Runs& runs) {
            return Checks{
                between("time saved by a wide far door", 100 * (1 - runs[0][0] / runs[1][0]), 100.0 / 3, HUGE_VAL, "%"),
                between("turn back twice between equal doors", runs[2][1], -HUGE_VAL, 10, "%")};
          }};
}

}  // namespace

void add_plausibility(Suite& suite, const Options& /*options*/) {
  suite.cases.insert(suite.cases.end(), {queue(), standing_people(), width(), jam_avoidance()});
}

}  // namespace crowdsim::validation
