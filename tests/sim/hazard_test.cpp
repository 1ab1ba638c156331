#include <fmt/format.h>

#include "crowdsim/simulation.h"
#include "sim/api/internal.h"
#include "sim/backend/backend.h"
#include "sim/backend/host_systems.h"
#include "tests/support.h"

namespace crowdsim::test {
namespace {

/// A wall runs from (10, 0) to (10, 18) in a room of 40 x 20 m.
Scenario divided() {
  Scenario scenario = plan_with_exit("POLYGON ((0 0, 10 0, 10 18, 10.02 18, 10.02 0, 40 0, 40 20, 0 20, 0 0))",
                                     rectangle(39, 0, 40, 20));
  scenario.hazards = {{.name = {"fire"}, .area = {}, .at = {8, 2}, .speed = 0, .build_up = 0}};
  return scenario;
}

/// Returns the time at which the first hazard came to a point, or infinity if it has not.
double onset_at(const Simulation& simulation, Position p, uint32_t level = 0) {
  const World& world = world_of(simulation);
  const uint32_t cell =
      world.navigation.raster()->grid().tiles().view().cell_at(world.plan.to_fixed(p, level).value_or(Point{}));
  const uint32_t tick = backend_of(simulation).systems().behaviour_system().hazards().fronts()[0].onsets()[cell];
  return tick == 0 ? HUGE_VAL : tick / 10.0;
}

/// Adds someone who never leaves, which keeps the run going.
void add_bystander(Scenario& scenario, Position p) { add_people(scenario, {p}).speed = Distribution::constant(0); }

}  // namespace

TEST_CASE("a hazard spreads evenly at its speed, round walls, and as far as its reach") {
  Scenario scenario = divided();
  scenario.hazards[0].speed = 2;
  scenario.hazards[0].starts = 3;
  scenario.hazards[0].reach = 34;
  add_bystander(scenario, {35, 5});
  Simulation simulation(scenario, kCpu);
  simulation.step(40 * kStepsPerSecond);
  for (const Position p : {Position{8, 12}, {1, 9}, {4, 12}})
    CHECK(onset_at(simulation, p) - 3 == doctest::Approx(distance(p, {8, 2}) / 2).epsilon(0.04).scale(0));
  CHECK(onset_at(simulation, {10.2, 2}) - 3 == doctest::Approx(32.2 / 2).epsilon(0.04).scale(0));
  CHECK(std::isinf(onset_at(simulation, {30, 18})));
}

TEST_CASE("a shut door holds a hazard back until it opens, and a stair leads it to another floor") {
  Scenario scenario = divided();
  scenario.floors = {{{"low"}, std::exchange(scenario.walkable, {})}, {{"high"}, {rectangle(0, 0, 10, 20)}}};
  scenario.stairs = {{{"steps"}, {{{"low"}, {"high"}}}, {2, 6}, {2, 10}, 2}};
  scenario.doors = {{{"door"}, {}, {10, 18}, {10, 20}, {}, {20}}};
  scenario.hazards[0].speed = 2;
  add_bystander(scenario, {35, 5});
  Simulation simulation(scenario, kCpu);
  simulation.step(22 * kStepsPerSecond);
  simulation.set_compute(kScalar);
  simulation.step(10 * kStepsPerSecond);
  CHECK(onset_at(simulation, {18, 19}) == doctest::Approx(24).epsilon(0.02));
  CHECK(onset_at(simulation, {2, 14}, 1) == doctest::Approx(14.6 / 2).epsilon(0.06));
  CHECK(onset_at(simulation, {8, 2}, 1) > 9);
  CHECK(onset_at(simulation, {8, 2}, 1) < 12);
}

TEST_CASE("a hazard slows people, cuts sight and turns routes") {
  Scenario scenario =
      plan_with_exit("POLYGON ((0 0, 30 0, 30 12, 0 12, 0 0), (5 2, 25 2, 25 9, 5 9, 5 2))", rectangle(29, 0, 30, 2));
  scenario.hazards = {{.name = {"smoke"},
                       .area = {rectangle(10, 0, 20, 2)},
                       .speed = 0,
                       .build_up = 0,
                       .cost = 1,
                       .speed_factor = 0.4}};
  scenario.alarm = {.sight = 0.1, .passes = 0, .delay = Distribution::constant(1000)};
  add_people(scenario, {{1, 1}}).speed = Distribution::constant(1);
  scenario.lines = {{{"in"}, {11, 0}, {11, 2}}, {{"out"}, {19, 0}, {19, 2}}};
  Simulation slowed(scenario, kCpu);
  CHECK(run_for(slowed, 60).finished());
  CHECK(seconds_at(slowed.crossings()[1].at(0).step - slowed.crossings()[0].at(0).step) ==
        doctest::Approx(8 / 0.4).epsilon(0.02));
  CHECK(slowed.can_see({{{2, 1}, {12, 1}}, {{2, 1}, {14, 1}}, {{2, 10}, {28, 10}}}) == std::vector<uint8_t>{1, 0, 1});

  scenario.hazards[0].cost = 5;
  for (const double avoid_jams : {0, 1}) {
    scenario.avoid_jams = avoid_jams;
    Simulation turned(scenario, kCpu);
    CHECK(run_for(turned, 60).finished());
    CHECK(turned.crossings()[0].empty());
  }
}

TEST_CASE("alarm comes to those who see the hazard, and passes to those who see them flee") {
  Scenario scenario = divided();
  scenario.hazards[0].area.value = rectangle(7, 1, 9, 3);
  scenario.alarm.emplace();
  // One stands in sight of the fire, one beside the way out, and one just behind the wall.
  add_people(scenario, {{3, 12}, {20, 16}, {11, 2}}).premovement = Distribution::constant(1000);
  Simulation simulation(scenario, kCpu);
  const auto fleeing = [&](double seconds) {
    run_for(simulation, seconds);
    return count_in(simulation, "fleeing");
  };
  CHECK(fleeing(0.9) == 0);
  CHECK(fleeing(3) == 1);
  CHECK(simulation.people()[0].desired_speed == doctest::Approx(1.5 * 1.34).epsilon(0.01));
  CHECK(fleeing(13) == 2);
  CHECK(fleeing(60) == 0);
  CHECK(simulation.statistics().arrived == 2);

  scenario.events = {{{"siren"}, {5}}};
  scenario.alarm = {.event = {"siren"}};
  Simulation warned(scenario, kCpu);
  CHECK(run_for(warned, 60).finished());
}

TEST_CASE("a hazard outside the plan and an alarm without a cause are refused") {
  Scenario scenario = divided();
  scenario.hazards[0].at = {-5, 2};
  check_mentions(refusal(scenario), {"hazard 'fire'", "outside the walkable area"});
  scenario.hazards.clear();
  scenario.alarm.emplace();
  check_mentions(refusal(scenario), {"nothing can raise the alarm"});
}

}  // namespace crowdsim::test
