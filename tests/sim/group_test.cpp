// These tests cover groups and flocks.
#include <fmt/format.h>

#include "tests/support.h"

namespace crowdsim::test {
namespace {

/// Returns the mean, over groups of three and over time, of the distance from the first member to the last.
double spread_of_threes(Simulation& simulation, double seconds) {
  double sum = 0;
  double count = 0;
  CHECK(run_for(simulation, seconds, [&] {
          const std::vector<Person> people = simulation.people();
          for (size_t i = 0; i + 2 < people.size(); ++i) {
            if (people[i].id % 3 != 1 || people[i + 2].id != people[i].id + 2) continue;
            sum += distance(people[i].position, people[i + 2].position);
            ++count;
          }
        }).finished());
  return sum / count;
}

Scenario flocking(const std::string& keys = "") {
  return from_toml("[world]\nwalkable = '" + rectangle(0, 0, 200, 200) +
                   "'\n[[state]]\nname = 'flock'\nflock = true\nendless = true\n" + keys +
                   "\n[[state]]\nname = 'post'\nwait = true\nendless = true\n" +
                   area_table("crowd", "birds", rectangle(94, 94, 106, 106), "count = 60\nstate = 'flock'") +
                   area_table("crowd", "posts", rectangle(0, 0, 9, 9), "count = 0\nstate = 'post'"));
}

}  // namespace

TEST_CASE("groups keep together round a block and through a door, where strangers drift apart") {
  Scenario scenario = plan_with_exit(
      "POLYGON ((0 0, 60 0, 60 20, 0 20, 0 0), (20 7, 26 7, 26 13, 20 13, 20 7), "
      "(40 0, 41 0, 41 9, 40 9, 40 0), (40 11, 41 11, 41 20, 40 20, 40 11))",
      rectangle(59, 0, 60, 20));
  Crowd& crowd = add_crowd(scenario, rectangle(0, 0, 15, 20), 90);
  crowd.profiles = {{"adults", 1}};
  Simulation strangers(scenario, kCpu);
  crowd.groups = Distribution::constant(3);
  Simulation friends(scenario, kCpu);
  CHECK(spread_of_threes(friends, 150) < 1.5);
  CHECK(spread_of_threes(strangers, 150) > 5);
}

TEST_CASE("a group that starts apart comes together") {
  Scenario scenario = plan_with_exit(rectangle(0, 0, 60, 20), rectangle(59, 0, 60, 20));
  add_people(scenario, {{8, 4}, {1, 8}, {12, 14}}).groups = Distribution::constant(3);
  Simulation simulation(scenario, kCpu);
  simulation.step(30 * kStepsPerSecond);
  const std::vector<Person> people = simulation.people();
  CHECK(people[0].position.x > 35);
  for (const Person& person : people) CHECK(distance(person.position, people[0].position) < 1.8);
}

TEST_CASE("a group from a source makes its choices as one") {
  Simulation simulation(from_toml(room_with_exit(30, 30) + area_table("place", "a", rectangle(10, 0, 15, 5)) +
                                  area_table("place", "b", rectangle(10, 25, 15, 30)) +
                                  area_table("source", "in", rectangle(0, 12, 4, 18),
                                             "rate = 1.5\ncount = 60\ngroups = 3\njourney = 'j'\nprofile = 'adults'") +
                                  "[[journey]]\nname = 'j'\nstops = [{ go = ['a', 'b'], choose = 'random', wait = { "
                                  "min = 1, max = 20 } }, { go = ['a', 'b'], choose = 'least_busy' }]"),
                        kCpu);
  CHECK(spread_of_threes(simulation, 200) < 1.8);
}

TEST_CASE("a flock aligns and holds together only by its rules") {
  const auto after_a_while = [](const std::string& keys) {
    Simulation simulation(flocking(keys), kCpu);
    simulation.step(40 * kStepsPerSecond);
    const std::vector<Person> birds = simulation.people();
    double agreement = 0;
    double mates = 0;
    for (const Person& a : birds) {
      for (const Person& b : birds) {
        if (a.id == b.id || distance(a.position, b.position) > 4) continue;
        agreement += a.heading.x * b.heading.x + a.heading.y * b.heading.y;
        ++mates;
      }
    }
    return std::pair{agreement / mates, mates / 60};
  };
  const auto [agreement, mates] = after_a_while("");
  CHECK(agreement > 0.95);
  CHECK(mates > 10);
  CHECK(after_a_while("alignment = 0\ncohesion = 0").second < 2);
  CHECK(after_a_while("alignment = 0").first < 0.8);
}

TEST_CASE("a flockmate counts only in the field of view, and not behind a nearer body") {
  // One who cannot move shows by their heading whom they heed.
  const auto heading_with = [](std::vector<Position> mates, const std::vector<Position>& posts,
                               const std::string& keys) {
    Scenario scenario = flocking(keys);
    mates.insert(mates.begin(), {100, 100});
    for (size_t i = 0; i < 2; ++i) {
      Crowd& crowd = scenario.crowds[i];
      crowd.area = {};
      crowd.speed = Distribution::constant(0.01);
      for (const Position p : i == 0 ? mates : posts) crowd.people.push_back({p});
    }
    Simulation simulation(scenario, kCpu);
    simulation.step(12);  // The first tick enters the state, and the second acts on what was seen in it.
    return simulation.people()[0].heading;
  };
  const Position alone = heading_with({}, {}, "");
  const auto at = [&](double degrees, double metres) {
    const Position way = Turn{degrees}(alone);
    return Position{100 + metres * way.x, 100 + metres * way.y};
  };
  CHECK(distance(heading_with({at(80, 3)}, {}, ""), alone) > 0.1);
  CHECK(distance(heading_with({at(80, 3)}, {at(50, 1.5)}, ""), alone) > 0.1);
  CHECK(distance(heading_with({at(80, 3)}, {at(80, 1.5)}, ""), alone) == 0);
  CHECK(distance(heading_with({at(80, 3)}, {}, "field_of_view = 120"), alone) == 0);
}

}  // namespace crowdsim::test
