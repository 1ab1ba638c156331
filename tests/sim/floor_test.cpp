#include <fmt/format.h>

#include "crowdsim/simulation.h"
#include "sim/world/world.h"
#include "tests/support.h"

namespace crowdsim::test {
namespace {

/// Two floors of 20 x 10 m lie 3 m apart. A stair leads from (8, 5) up to (12, 5), and the exit is at the lower floor's
/// west end.
Scenario two_floors(Turn turn = {}, double width = 2) {
  Scenario scenario = plan_with_exit("", turn.box(0, 0, 1, 10));
  scenario.floors = {{{"low"}, {turn.box(0, 0, 20, 10)}}, {{"high"}, {turn.box(0, 0, 20, 10)}}};
  scenario.stairs = {{{"steps"}, {{{"low"}, {"high"}}}, turn({8, 5}), turn({12, 5}), width}};
  return scenario;
}

Crowd& upstairs(Crowd& crowd) {
  crowd.floor = {"high"};
  return crowd;
}

double time_alone(Scenario scenario, Position start) {
  upstairs(add_people(scenario, {start})).speed = Distribution::constant(1.34);
  Simulation simulation(scenario, kCpu);
  const Statistics end = run_for(simulation, 120);
  return end.finished() ? end.time() : HUGE_VAL;
}

}  // namespace

TEST_CASE("a crowd comes down a stair at any angle, inside the plan and without passing through each other") {
  for (const double degrees : {0, 17, 45, 90, 203}) {
    const Turn turn{degrees};
    Scenario scenario = two_floors(turn, 1.2);
    upstairs(add_crowd(scenario, turn.box(0, 0, 20, 10), 80));
    scenario.lines = {{{"top"}, turn({12, 4.4}), turn({12, 5.6}), {"high"}},
                      {{"middle"}, turn({10, 0}), turn({10, 10}), {"steps"}}};
    Simulation simulation(scenario, kCpu);
    std::vector<Person> before = simulation.people();
    double deepest = 0;
    int strays = 0;
    const Statistics end = run_for(simulation, 200, [&] {
      std::vector<Person> in_line;
      for (const Person& person : simulation.people()) {
        const auto [x, y] = Turn{-degrees}(person.position);
        const bool lane = std::abs(y - 5) < 0.6;
        Person& last = before[person.id - 1];
        const bool fell = person.floor != last.floor && (!lane || std::abs(x - 10) >= 0.1);
        strays += fell || distance(last.position, person.position) > 0.05 || x < 0 || x > 20 || y < 0 || y > 10 ? 1 : 0;
        last = person;
        if (lane && (x < 10) == (person.floor == 0)) in_line.push_back(person);
      }
      deepest = std::max(deepest, deepest_overlap(in_line));
    });
    INFO(degrees);
    CHECK(end.arrived == 80);
    CHECK(strays == 0);
    CHECK(deepest < 0.09);
    for (const auto& line : simulation.crossings()) CHECK(line.size() == 80);
  }
}

TEST_CASE("at any angle, the walls open at the ends of a stair and nowhere else") {
  for (int i = 0; i < 400; ++i) {
    const double width = 1 + i % 8;
    const Plan plan(two_floors({i * 11.25 + std::floor(i / 32.0) * 0.37}, width));
    double walls = 0;
    for (const Segment& edge : plan.edges()) walls += length(edge.b - edge.a);
    INFO(i);
    // The walls are two outlines, three sides of the hole on each floor, and the stair's two sides.
    REQUIRE(std::abs(walls - (2 * 60 + 2 * (8 + width) + 8)) < 0.005);
  }
}

TEST_CASE("nobody feels someone on another floor") {
  for_each_model([](const std::string& model) {
    Scenario scenario = two_floors();
    scenario.model.name.value = model;
    scenario.avoid_jams = 0;
    // The walker goes past the foot and the side of the stair, and under its top.
    add_people(scenario, {{14, 5.5}});
    Simulation alone(scenario, kCpu);
    upstairs(add_crowd(scenario, rectangle(0, 0, 20, 10), 400)).speed = Distribution::constant(0);
    Simulation below_a_crowd(scenario, kCpu);
    alone.step(480);
    below_a_crowd.step(480);
    CHECK(alone.people()[0].position.x < 7);
    CHECK(distance(alone.people()[0].position, below_a_crowd.people()[0].position) == 0);
  });
}

TEST_CASE("a queue spills back up the stair and onto the floor above") {
  Scenario scenario = two_floors({}, 1.2);
  scenario.doors = {{.name = {"foot"}, .area = {}, .from = {7.95, 4.3}, .to = {7.95, 5.7}, .max_flow = {{0, 0.2}}}};
  upstairs(add_crowd(scenario, rectangle(12, 0, 20, 10), 60));
  scenario.areas = {{{"on"}, {rectangle(8, 4, 12, 6)}, {"steps"}}, {{"before"}, {rectangle(12, 4, 14, 6)}, {"high"}}};
  Simulation simulation(scenario, kCpu);
  simulation.step(60 * kStepsPerSecond);
  CHECK(simulation.area_mean(0, 40, 60).density > 2.5);
  CHECK(simulation.area_mean(1, 40, 60).density > 2.5);
  CHECK(simulation.statistics().arrived == doctest::Approx(11).epsilon(0.25));
}

TEST_CASE("stairs, ramps and escalators have their own speeds, and an escalator runs one way") {
  // The slope is 5 m long, and the rest of the way 11 m.
  const auto extra = [](const std::function<void(Stair&)>& change) {
    Scenario scenario = two_floors();
    change(scenario.stairs[0]);
    return time_alone(scenario, {16, 5}) - 11 / 1.34 - 0.5;
  };
  CHECK(extra([](Stair&) {}) == doctest::Approx(5 / 0.8).epsilon(0.1));
  CHECK(extra([](Stair& stair) { stair.speed_down = 0.4; }) == doctest::Approx(5 / 0.4).epsilon(0.1));
  CHECK(extra([](Stair& stair) { stair.kind = Stair::Kind::kRamp; }) == doctest::Approx(5 / 1.34).epsilon(0.1));
  CHECK(extra([](Stair& stair) {
          stair = {stair.name, {{{"high"}, {"low"}}}, {12, 5}, {8, 5}, 1, Stair::Kind::kEscalator};
        }) == doctest::Approx(5 / 0.5).epsilon(0.1));
  check_mentions(refusal([&] { extra([](Stair& stair) { stair.kind = Stair::Kind::kEscalator; }); }),
                 {"cannot reach", "on 'high'"});
}

TEST_CASE("routes across floors follow a door at either end of a stair") {
  for (const auto& [floor, x] : {std::pair{"low", 8.0}, {"high", 12.0}, {"steps", 10.0}, {"high", 12.3}}) {
    Scenario scenario = two_floors();
    scenario.stairs.push_back({{"far"}, {{{"low"}, {"high"}}}, {18, 1}, {14, 1}, 1.5});
    scenario.doors = {
        {.name = {"door"}, .area = {rectangle(x - 0.05, 3.5, x + 0.05, 6.5)}, .closes = {0.5}, .floor = {floor}}};
    INFO(floor, " ", x);
    CHECK(time_alone(scenario, {16, 5}) == doctest::Approx(27).epsilon(0.15));
    scenario.stairs.pop_back();
    scenario.doors[0].opens = {30};
    CHECK(time_alone(scenario, {16, 5}) == doctest::Approx(45).epsilon(0.05));
  }
}

TEST_CASE("stacked flights, and a stair that misses its floor by a hair, lead down") {
  Scenario scenario = two_floors();
  scenario.floors.insert(scenario.floors.begin() + 1, Floor{{"middle"}, {rectangle(0, 0, 20, 10)}});
  scenario.stairs = {{{"a"}, {{{"low"}, {"middle"}}}, {8, 5}, {12, 5}, 2},
                     {{"b"}, {{{"middle"}, {"high"}}}, {8, 5}, {12, 5}, 2}};
  CHECK(time_alone(scenario, {16, 5}) < 35);
  scenario = two_floors();
  scenario.floors[1].walkable.value = rectangle(12.03, 0, 20, 10);
  CHECK(time_alone(scenario, {16, 5}) < 17);
}

TEST_CASE("paths, sight and obstacles belong to one floor") {
  Simulation simulation(two_floors(), kCpu);
  simulation.add_obstacle("screen", rectangle(3, 0, 4, 9), 1);
  const std::vector<uint8_t> seen = simulation.can_see({{{2, 2}, {6, 2}, {}, 0}, {{2, 2}, {6, 2}, {}, 1}});
  CHECK(seen == std::vector<uint8_t>{1, 0});
  const Paths paths = simulation.find_paths({{{2, 2}, {6, 2}, 0}, {{2, 2}, {6, 2}, 1}});
  CHECK(paths.lengths[0] == doctest::Approx(4));
  CHECK(paths.lengths[1] > 15);
  check_mentions(refusal([&] { static_cast<void>(simulation.can_see({{{2, 2}, {6, 2}, {}, 2}})); }), {"no floor 2"});
}

TEST_CASE("bad floors and stairs are refused by name") {
  const auto refused = [](const std::function<void(Scenario&)>& change) {
    Scenario scenario = two_floors();
    change(scenario);
    return refusal(scenario);
  };
  check_mentions(refused([](Scenario& s) { s.floors[1].walkable.value = rectangle(12.2, 0, 20, 10); }),
                 {"stair 'steps'", "(12, 5)", "does not touch floor 'high'"});
  check_mentions(refused([](Scenario& s) { s.stairs[0].from = {-1e8, 5}; }),
                 {"stair 'steps'", "does not touch floor 'low'"});
  check_mentions(refused([](Scenario& s) { s.stairs[0].floors[1].value = "hihg"; }),
                 {"unknown floor 'hihg'", "'high'"});
  check_mentions(refused([](Scenario& s) { s.stairs[0].floors[1].value = "low"; }), {"two different floors"});
  check_mentions(refused([](Scenario& s) { s.stairs[0].to = s.stairs[0].from; }), {"at least 0.5 m"});
  check_mentions(refused([](Scenario& s) { s.stairs[0].name.value = "low"; }), {"duplicate floor or stair name"});
  check_mentions(
      refused([](Scenario& s) { s.stairs.push_back({{"other"}, {{{"low"}, {"high"}}}, {7, 2}, {7, 8}, 2}); }),
      {"runs into stair 'other'"});
  check_mentions(refused([](Scenario& s) { s.exits[0].floor.value = "roof"; }), {"unknown floor 'roof'"});
  check_mentions(refused([](Scenario& s) { s.walkable.value = rectangle(0, 0, 1, 1); }), {"not both"});
}

}  // namespace crowdsim::test
