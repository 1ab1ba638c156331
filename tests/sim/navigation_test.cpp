#include "sim/api/internal.h"
#include "sim/world/world.h"
#include "tests/support.h"

namespace crowdsim::test {
namespace {

/// Two rooms have a gap in the wall between them. Someone stands in the first, and the exit is in the second.
Scenario rooms_with_gap(double gap, Turn turn, const std::string& model = "") {
  const double low = 2.03 - gap / 2;
  const double high = 2.03 + gap / 2;
  Scenario scenario = plan_with_exit(turn.polygon({{{0, 0},
                                                    {3, 0},
                                                    {3, low},
                                                    {3.1, low},
                                                    {3.1, 0},
                                                    {6, 0},
                                                    {6, 4},
                                                    {3.1, 4},
                                                    {3.1, high},
                                                    {3, high},
                                                    {3, 4},
                                                    {0, 4}}}),
                                     turn.box(5, 0, 6, 4), model);
  add_people(scenario, {turn({1, 1})}).radius = Distribution::constant(0.2);
  return scenario;
}

}  // namespace

TEST_CASE("a lone walker goes straight at any angle to the grid") {
  for (int degrees = 0; degrees <= 90; degrees += 6) {
    CAPTURE(degrees);
    const Turn turn{static_cast<double>(degrees)};
    Scenario scenario = plan_with_exit(rectangle(-4, -4, 34, 34), turn.box(-0.15, -0.15, 0.15, 0.15));
    add_people(scenario, {turn({30, 0})});
    Simulation simulation(scenario, kCpu);
    const World& world = world_of(simulation);
    CHECK(world.navigation.way_left(0, position_of(world.start.bodies[0])).value_or(0) ==
          doctest::Approx(29.85).epsilon(0.01));
    double drift = 0;
    const Statistics end = run_for(simulation, 24, [&] {
      for (const Person& person : simulation.people())
        drift = std::max(drift, std::abs(Turn{-turn.degrees}(person.position).y));
    });
    CHECK(end.finished());
    CHECK(drift < 0.3);
  }
}

TEST_CASE("a gap is open if the body fits, sideways if the model allows, and closed if not, at any angle") {
  for (int degrees = 0; degrees < 90; degrees += 7) {
    CAPTURE(degrees);
    const Turn turn{static_cast<double>(degrees)};
    check_mentions(refusal(rooms_with_gap(0.36, turn, "classic")), {"1 person", "cannot reach"});
    check_mentions(refusal(rooms_with_gap(0.29, turn)), {"1 person", "cannot reach"});
    Simulation sideways(rooms_with_gap(0.34, turn), kCpu);
    CHECK(run_for(sideways, 30).finished());
    for_each_model([&](const std::string& model) {
      Simulation simulation(rooms_with_gap(0.42, turn, model), kCpu);
      CHECK(run_for(simulation, 20).finished());
    });
  }
}

TEST_CASE("nobody stops before a sliver of an exit that runs along a wall") {
  for (int degrees = 0; degrees < 90; degrees += 5) {
    for (const double sliver : {0.09, 0.12, 0.15}) {
      INFO(degrees, " degrees, ", sliver, " m");
      const Turn turn{static_cast<double>(degrees)};
      Scenario scenario = plan_with_exit(turn.box(0, 0, 10, 5),
                                         turn.polygon({{{0, 0}, {8, 0}, {8, sliver}, {1, sliver}, {1, 1}, {0, 1}}}));
      add_crowd(scenario, turn.box(2, 0, 9, 5), 10);
      Simulation simulation(scenario, kCpu);
      CHECK(run_for(simulation, 30).finished());
    }
  }
}

TEST_CASE("routes keep clear of a corner") {
  Scenario scenario = plan_with_exit("POLYGON ((0 0, 12 0, 12 12, 8 12, 8 4, 0 4, 0 0))", rectangle(8, 11, 12, 12));
  add_people(scenario, {{1, 2}});
  const Simulation simulation(scenario, kCpu);
  const World& world = world_of(simulation);
  Point p = position_of(world.start.bodies[0]);
  float nearest = kWallReach;
  for (int i = 0; i < 700; ++i) {
    p = p + world.navigation.heading(0, p) * 0.02F;
    nearest = std::min(nearest, clearance(world.plan.walls().view(), p));
  }
  CHECK(world.plan.to_user(p).y > 9);
  CHECK(nearest > radius_of(world.start.bodies[0]) + 0.05);
}

TEST_CASE("the memory of a field follows the walkable area, not its bounding box") {
  const Turn turn{45};
  Scenario scenario = plan_with_exit(turn.box(0, 0, 2000, 4), turn.box(0, 0, 1, 4));
  add_people(scenario, {turn({1999, 2})});
  const Simulation simulation(scenario, kCpu);
  const World& world = world_of(simulation);
  CHECK(world.navigation.cell_size() == 0.125);
  CHECK(world.navigation.field_bytes() < 16'000'000);  // The box would take 1 GB.
}

TEST_CASE("coarse route cells strand nobody along a wall") {
  for (const double cell : {0.5, 1.0, 2.0}) {
    CAPTURE(cell);
    Scenario scenario = city(1500, 1);
    scenario.route_cell = cell;
    Simulation simulation(scenario, kCpu);
    CHECK(world_of(simulation).warnings.empty());
    CHECK(run_for(simulation, 900).finished());
  }
}

TEST_CASE("people take the quickest of their exits, and pass through others") {
  Scenario scenario = plan_with_exit(rectangle(0, 0, 30, 4), rectangle(0, 0, 1, 4));
  scenario.exits.push_back({{"middle"}, {rectangle(15, 0, 16, 4)}});
  scenario.exits.push_back({{"east"}, {rectangle(29, 0, 30, 4)}});
  add_people(scenario, {{3, 2}, {12, 2}, {18, 2}});
  add_people(scenario, {{10, 1}}).goals = {{"east"}};
  Simulation simulation(scenario, kCpu);
  CHECK(run_for(simulation, 30).exits == std::vector<uint64_t>{1, 2, 1});
}

}  // namespace crowdsim::test
