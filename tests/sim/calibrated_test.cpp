#include "tests/support.h"

namespace crowdsim::test {
namespace {

/// Returns how long someone takes along the inside of a 2 cm wall, with or without a crowd coming the other way behind
/// it. The wall is an arc of `radius`, in `pieces`.
uint64_t steps_along_wall(double radius, int pieces, bool crowd_behind) {
  const double degrees = 12 / radius * 57.3;
  const auto at = [&](double offset, double fraction) { return Turn{degrees * fraction}({radius + offset, 0}); };
  const auto strip = [&](double inner, double outer, double from, double to) {
    std::vector<Position> ring;
    ring.reserve(2 * static_cast<size_t>(pieces) + 2);
    for (int i = 0; i <= pieces; ++i) ring.push_back(at(inner, std::lerp(from, to, 1.0 * i / pieces)));
    for (int i = pieces; i >= 0; --i) ring.push_back(at(outer, std::lerp(from, to, 1.0 * i / pieces)));
    return Turn{}.polygon({ring});
  };
  Scenario scenario = plan_with_exit("GEOMETRYCOLLECTION (" + strip(-0.8, 0, 0, 1) + ", " + strip(0.02, 2, 0, 1) + ")",
                                     strip(-1, 0, 0.95, 1));
  scenario.exits.push_back({{"back"}, {strip(0.1, 2, 0, 0.05)}});
  add_people(scenario, {at(-0.4, 0.05)});
  if (crowd_behind) add_crowd(scenario, strip(0.1, 2, 0.2, 1), 60);
  Simulation simulation(scenario, kCpu);
  while (simulation.statistics().exits[0] == 0 && simulation.statistics().time() < 60) simulation.step();
  return simulation.statistics().step;
}

bool empties(const char* name) {
  Simulation simulation(load_scenario(data_folder() / "scenarios" / name));
  return run_for(simulation, 1800).finished();
}

}  // namespace

TEST_CASE("nobody feels a crowd behind a thin wall, straight or finely curved") {
  for (const auto& [radius, pieces] : {std::pair{1000.0, 1}, {8.0, 200}}) {
    const uint64_t alone = steps_along_wall(radius, pieces, false);
    CHECK(alone < 600);
    CHECK(steps_along_wall(radius, pieces, true) == alone);
  }
}

TEST_CASE("a fast walker overtakes a slow one, and keeps a time gap where there is no room") {
  for (const double width : {3.0, 0.5}) {
    CAPTURE(width);
    Scenario scenario = plan_with_exit(rectangle(0, 0, 40, width), rectangle(39, 0, 40, width));
    add_people(scenario, {{4, width / 2}, {1, width / 2}}).people[0].speed = 0.6;
    Simulation simulation(scenario, kCpu);
    run_for(simulation, 20);
    const std::vector<Person> people = simulation.people();
    const double lead = people[0].position.x - people[1].position.x;
    CHECK((width > 1 ? lead < -8 : lead > 0.6 && lead < 1.2));
  }
}

TEST_CASE("people who meet where two cannot pass all get through") {
  for (const double width : {0.45, 0.6, 0.7, 0.8}) {
    for (const uint64_t each : {1, 5, 20}) {
      INFO(each, " each way through ", width, " m");
      const std::string floor =
          rectangle(-8, -4, 0, 4) + ", " + rectangle(0, 0, 4, width) + ", " + rectangle(4, -4, 12, 4);
      Scenario scenario = plan_with_exit("GEOMETRYCOLLECTION (" + floor + ")", rectangle(11, -4, 12, 4));
      scenario.exits.push_back({{"west"}, {rectangle(-8, -4, -7, 4)}});
      add_crowd(scenario, rectangle(-3, -2, 0, 2), each).goals = {{"out"}};
      add_crowd(scenario, rectangle(4, -2, 7, 2), each).goals = {{"west"}};
      for (scenario.seed = 1; scenario.seed <= 4; ++scenario.seed) {
        Simulation simulation(scenario, kCpu);
        CHECK(run_for(simulation, 30 + 10 * static_cast<double>(each)).finished());
      }
    }
  }
}

TEST_CASE("those who wait are not shooed away by those who pass") {
  Scenario scenario = plan_with_exit(rectangle(0, 0, 20, 4), rectangle(19, 0, 20, 4));
  add_people(scenario, {{12, 2}}).premovement = Distribution::constant(100);
  add_crowd(scenario, rectangle(0, 0, 8, 4), 30);
  Simulation simulation(scenario, kCpu);
  CHECK(run_for(simulation, 40).arrived == 30);
  CHECK(distance(simulation.people()[0].position, {12, 2}) < 0.3);
}

TEST_CASE("people shuffle slowly along a seat row of 0.3 m, and take an aisle where they can") {
  for (const double degrees : {0, 17, 45, 90}) {
    CAPTURE(degrees);
    const Turn turn{degrees};
    const std::string rooms = "GEOMETRYCOLLECTION (" + turn.box(-3, -2, 0, 2) + ", " + turn.box(-1, -0.15, 7, 0.15) +
                              ", " + turn.box(6, -2, 9, 2);
    Scenario scenario = plan_with_exit(rooms + ")", turn.box(8, -2, 9, 2));
    add_people(scenario, {turn({4, 0}), turn({3, 0}), turn({-1, 1})}).speed = Distribution::constant(1.34);
    scenario.lines = {{{"a"}, turn({1, -0.15}), turn({1, 0.15})}, {{"b"}, turn({5, -0.15}), turn({5, 0.15})}};
    Simulation row(scenario, kCpu);
    REQUIRE(run_for(row, 60).finished());
    const double speed = 4 / (row.crossings()[1].back().time() - row.crossings()[0].back().time());
    CHECK((speed > 0.25 && speed < 0.45));

    scenario.walkable = {rooms + ", " + turn.box(-1, -2, 7, -1) + ")"};
    Simulation aisle(scenario, kCpu);
    REQUIRE(run_for(aisle, 60).finished());
    CHECK(aisle.crossings()[0].empty());
  }
}

TEST_CASE("people keep to the side that the scenario names") {
  for (const double side : {1, -1}) {
    Scenario scenario;
    scenario.walkable = {rectangle(0, -2, 30, 2)};
    scenario.periodic = true;
    if (side < 0) scenario.model.parameters = {{"keep_right", -0.06}};
    for (const double way : {1, -1}) add_crowd(scenario, scenario.walkable.value, 20).direction = {way, 0};
    Simulation simulation(scenario, kCpu);
    simulation.step(40 * kStepsPerSecond);
    CHECK(std::ranges::count_if(simulation.people(),
                                [&](const Person& one) { return one.position.y * one.heading.x * side < 0; }) >= 38);
  }
}

TEST_CASE("the real plans empty completely" * doctest::test_suite("data")) {
  if (!have_data()) return;
  CHECK(empties("university.toml"));
  CHECK(empties("district.toml"));
}

// This needs a GPU only because it would take minutes on two cores.
TEST_CASE("the festival empties completely" * doctest::test_suite("gpu-data")) {
  if (have_gpu() && have_data()) CHECK(empties("festival.toml"));
}

}  // namespace crowdsim::test
