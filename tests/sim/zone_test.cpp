#include "tests/support.h"

namespace crowdsim::test {
namespace {

/// A block stands between someone and the exit. The south side is the shorter way by 3 m.
Scenario two_ways(Turn turn = {}) {
  Scenario scenario = plan_with_exit(
      turn.polygon({{{0, 0}, {20, 0}, {20, 9}, {0, 9}}, {{5, 2}, {15, 2}, {15, 6}, {5, 6}}}), turn.box(19, 1, 20, 2));
  add_people(scenario, {turn({1, 1.5})});
  return scenario;
}

bool goes_north(const Scenario& scenario, Turn turn = {}) {
  Simulation simulation(scenario, kCpu);
  bool north = false;
  CHECK(run_for(simulation, 60, [&] {
          for (const Person& person : simulation.people()) north = north || Turn{-turn.degrees}(person.position).y > 6;
        }).finished());
  return north;
}

}  // namespace

TEST_CASE("a zone is gone round once its cost or slowness outweighs the detour") {
  const Text south{rectangle(5, 0, 15, 2)};
  for (const auto& [zone, north] : {std::pair{Zone{{}, south, 1.2}, false},
                                    {Zone{{}, south, 2}, true},
                                    {Zone{{}, south, 1, 0.5}, true},
                                    {Zone{{}, south, 0.5, 0.5}, false},
                                    {Zone{{}, {rectangle(2, 6, 18, 9)}, 0.25}, true}}) {
    Scenario scenario = two_ways();
    scenario.zones = {zone};
    CHECK(goes_north(scenario) == north);
  }
}

TEST_CASE("speed factors multiply, also for those with no goal") {
  Scenario scenario = plan_with_exit(rectangle(0, 0, 60, 4), rectangle(59, 0, 60, 4));
  add_people(scenario, {{1, 2}}).direction = {1, 0};
  scenario.zones = {{{}, {rectangle(0, 0, 30, 4)}, 1, 1.5}, {{}, {rectangle(15, 0, 60, 4)}, 1, 0.4}};
  Simulation simulation(scenario, kCpu);
  for (const auto& [seconds, factor] : {std::pair{5.0, 1.5}, {10.0, 0.6}, {20.0, 0.4}})
    CHECK(run_for(simulation, seconds).mean_speed == doctest::Approx(1.34 * factor).epsilon(0.005));
}

TEST_CASE("a one-way passage is taken one way only, at any angle") {
  for (int degrees = 0; degrees < 360; degrees += 25) {
    CAPTURE(degrees);
    const Turn turn{static_cast<double>(degrees)};
    Scenario scenario = two_ways(turn);
    scenario.zones = {{{}, {turn.box(10, 0, 10.3, 2)}, 1, 1, turn({1, 0})}};
    CHECK_FALSE(goes_north(scenario, turn));
    scenario.zones[0].one_way = turn({-1, 0});
    CHECK(goes_north(scenario, turn));
    scenario.zones[0].area = {turn.box(10, 0, 11, 9)};
    check_mentions(refusal(scenario), {"cannot reach"});
  }
}

TEST_CASE("routes keep clear of an oncoming stream, and not of one that goes their way") {
  for (const double way : {1.0, -1.0}) {
    Scenario scenario = plan_with_exit("POLYGON ((0 0, 70 0, 70 9, 0 9, 0 0), (10 3, 60 3, 60 6, 10 6, 10 3))",
                                       rectangle(69, 0, 70, 9));
    scenario.avoid_jams = 1;
    add_people(scenario, {{1, 1}}).premovement = Distribution::constant(2);
    Crowd& stream = add_crowd(scenario, rectangle(12, 0, 58, 3), 110);
    stream.direction = {way, 0};
    stream.speed = Distribution::constant(0.5);
    Simulation simulation(scenario, kCpu);
    run_for(simulation, 20);
    CHECK((simulation.people()[0].position.y > 5) == (way < 0));
  }
}

TEST_CASE("a zone or a plan that falls between the route cells is refused") {
  Scenario tiny = plan_with_exit(rectangle(0, 0, 1, 1), rectangle(0, 0, 1, 0.5));
  tiny.route_cell = 4;
  add_people(tiny, {{0.5, 0.7}});
  check_mentions(refusal(tiny), {"the plan", "route_cell"});

  Scenario scenario = two_ways();
  scenario.zones = {{{"mat"}, {rectangle(3, 3, 3.02, 3.02), "here"}, 2}};
  check_mentions(refusal(scenario), {"here", "'mat'", "route_cell"});
}

}  // namespace crowdsim::test
