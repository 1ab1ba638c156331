#include "crowdsim/simulation.h"
#include "sim/backend/backend.h"
#include "tests/support.h"

namespace crowdsim::test {
TEST_CASE("someone who crosses a line again and again is counted once, the first time") {
  for_each_model([](const std::string& model) {
    // The way leads east over the line, round a wall, and back west over it.
    Scenario scenario = plan_with_exit("POLYGON ((0 0, 8 0, 8 4, 0 4, 0 2.1, 6 2.1, 6 1.9, 0 1.9, 0 0))",
                                       rectangle(0, 2.1, 1, 4), model);
    add_people(scenario, {{1, 1}});
    scenario.lines = {{{"both"}, {4, -100}, {4, 100}}, {{"back"}, {4, 2}, {4, 4}}, {{"beside"}, {4, 3.9}, {4, 4}}};
    Simulation simulation(scenario, kCpu);
    REQUIRE(run_for(simulation, 30).finished());
    const auto lines = simulation.crossings();
    REQUIRE(lines[0].size() == 1);
    REQUIRE(lines[1].size() == 1);
    CHECK(lines[0][0].rightwards);
    CHECK_FALSE(lines[1][0].rightwards);
    CHECK(lines[0][0].step < lines[1][0].step);
    CHECK(lines[2].empty());
  });
}

TEST_CASE("someone who sways on a line is counted once") {
  Scenario scenario = plan_with_exit(rectangle(0, 0, 8, 4), rectangle(7, 0, 8, 4));
  add_people(scenario, {{3, 2}});
  scenario.lines = {{{"line"}, {4, 0}, {4, 4}}};
  Simulation simulation(scenario, kCpu);
  for (const double x : {5, 3, 5, 3}) {
    simulation.send({{1, {x, 2}}});
    run_for(simulation, 5);
    REQUIRE((simulation.people()[0].position.x > 4) == (x > 4));
  }
  CHECK(simulation.crossings()[0].size() == 1);
}

TEST_CASE("the map holds mean, peak and time above the threshold") {
  Scenario scenario = plan_with_exit(rectangle(0, 0, 9.75, 2), rectangle(4, 0, 5, 2));
  scenario.map = {1, 1.5};
  Crowd& crowd = add_people(scenario, {{1.25, 0.25}, {1.75, 0.75}, {9.3, 1.5}});
  crowd.speed = Distribution::constant(0);
  crowd.people[1].enters = 6;
  Simulation simulation(scenario, kCpu);
  run_for(simulation, 10);
  const std::vector<DensityCell> map = simulation.density_map();
  REQUIRE(map.size() == 20);
  CHECK(distance(map[1].centre, {1.5, 0.5}) == 0);
  CHECK(map[1].mean_density == doctest::Approx(1.4));
  CHECK(map[1].peak_density == doctest::Approx(2));
  CHECK(map[1].seconds_crowded == 4);
  CHECK(map[19].mean_density == doctest::Approx(1 / 0.75));
  CHECK(map[0].peak_density == 0);
  std::string levels;
  for (const double density : {0.3, 0.32, 0.44, 0.72, 1.08, 2.16}) levels += level_of_service(density);
  CHECK(levels == "ABCDEF");
}

TEST_CASE("measuring changes no result, and readings survive a change of the crowd") {
  Scenario scenario = load_scenario("hall");
  Simulation measured(scenario, kCpu);
  scenario.lines.clear();
  scenario.areas.clear();
  scenario.map.reset();
  Simulation plain(scenario, kCpu);
  measured.step(600);
  plain.step(600);
  CHECK(measured.state_hash() == plain.state_hash());
  const size_t crossed = measured.crossings().at(0).size();
  CHECK(crossed > 0);
  measured.set_population(3000);
  CHECK(measured.crossings()[0].size() == crossed);
  measured.reset();
  CHECK(measured.crossings()[0].empty());
}

TEST_CASE("an instrument that can measure nothing is refused by name") {
  Scenario scenario =
      plan_with_exit("POLYGON ((0 0, 9 0, 9 9, 0 9, 0 0), (3 3, 6 3, 6 6, 3 6, 3 3))", rectangle(8, 0, 9, 9));
  for (const Line& line : {Line{{"gate", "f:2"}, {4, 4}, {5, 5}},
                           {{"gate", "f:2"}, {40, 0}, {40, 9}},
                           {{"gate", "f:2"}, {1, 1}, {1, 1}}}) {
    scenario.lines = {line};
    check_mentions(refusal(scenario), {"f:2", "line 'gate'"});
  }
  scenario.lines.clear();
  scenario.areas = {{{"foyer"}, {rectangle(4, 4, 5, 5), "f:5"}}};
  check_mentions(refusal(scenario), {"f:5", "area 'foyer'", "outside"});
}

}  // namespace crowdsim::test
