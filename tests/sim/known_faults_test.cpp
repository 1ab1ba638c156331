// These tests try every model on the kinds of fault that users of other crowd simulators have reported.
#include "crowdsim/simulation.h"
#include "tests/support.h"

namespace crowdsim::test {
TEST_CASE("hundreds who press on a 2 cm wall at 5 m/s stay on their side") {
  for_each_model([](const std::string& model) {
    for (const Turn turn : {Turn{0}, Turn{31}}) {
      Scenario scenario =
          plan_with_exit("GEOMETRYCOLLECTION (" + turn.box(0, 0, 10, 9) + ", " + turn.box(10.02, 0, 14, 9) + ")",
                         turn.box(13, 0, 14, 9), model);
      Crowd& crowd = add_crowd(scenario, turn.box(0, 0, 10, 7), 300);
      crowd.direction = turn({1, -0.6});
      crowd.speed = Distribution::constant(5);
      Simulation simulation(scenario, kCpu);
      double nearest = INFINITY;
      run_for(simulation, 15, [&] {
        for (const Person& person : simulation.people()) {
          const auto [x, y] = Turn{-turn.degrees}(person.position);
          nearest = std::min({nearest, x, y, 10 - x, 9 - y});
        }
      });
      CHECK(nearest > 0);
      CHECK(nearest < 0.25);
    }
  });
}

TEST_CASE("people go round an obstacle that is straight before the goal") {
  for_each_model([](const std::string& model) {
    Scenario scenario = plan_with_exit("POLYGON ((0 0, 12 0, 12 8, 0 8, 0 0), (5 2, 6 2, 6 6, 5 6, 5 2))",
                                       rectangle(10, 3.5, 11, 4.5), model);
    add_people(scenario, {{1, 4}, {4.5, 4}});
    Simulation simulation(scenario, kCpu);
    CHECK(run_for(simulation, 15).finished());
  });
}

TEST_CASE("everyone gets round a corner, wherever the goal is to 0.1 mm") {
  for_each_model([](const std::string& model) {
    for (const double shift : {-1e-4, 0.0, 1e-4}) {
      Scenario scenario = plan_with_exit("POLYGON ((0 0, 12 0, 12 12, 10 12, 10 2, 0 2, 0 0))",
                                         rectangle(10 + shift, 11, 11 + shift, 12), model);
      add_crowd(scenario, rectangle(0, 0, 6, 2), 20);
      Simulation simulation(scenario, kCpu);
      CHECK(run_for(simulation, 60).finished());
    }
  });
}

TEST_CASE("people go round a row who stand straight before the goal") {
  for_each_model([](const std::string& model) {
    Scenario scenario = plan_with_exit(rectangle(0, 0, 12, 8), rectangle(10, 3.5, 11, 4.5), model);
    add_people(scenario, {{1, 4}, {2, 4}});
    add_people(scenario, {{6, 3.1}, {6, 3.55}, {6, 4}, {6, 4.45}, {6, 4.9}}).premovement = Distribution::constant(100);
    Simulation simulation(scenario, kCpu);
    CHECK(run_for(simulation, 20).arrived == 2);
  });
}

TEST_CASE("a crowd uses the width of a corner, and of an exit that touches both walls") {
  for_each_model([](const std::string& model) {
    Scenario scenario =
        plan_with_exit("POLYGON ((0 0, 20 0, 20 12, 17 12, 17 3, 0 3, 0 0))", rectangle(17, 11, 20, 12), model);
    add_crowd(scenario, rectangle(0, 0, 16, 3), 150);
    for (const double y : {3.0, 10.9}) {
      for (const double x : {17.0, 18.0, 19.0}) scenario.lines.push_back({{}, {x, y}, {x + 1, y}});
    }
    Simulation simulation(scenario, kCpu);
    CHECK(run_for(simulation, 120).finished());
    const auto thirds = simulation.crossings();
    CHECK(thirds[1].size() + thirds[2].size() > 50);
    for (size_t third = 3; third < 6; ++third) CHECK(thirds[third].size() > 20);
  });
}

TEST_CASE("at 6 per m2 for minutes, speed and overlap stay bounded") {
  for_each_model([](const std::string& model) {
    Scenario scenario = plan_with_exit(rectangle(0, 0, 6, 6), rectangle(5, 0, 6, 1), model);
    add_crowd(scenario, rectangle(0, 0, 6, 6), 216).direction = {1, 0};
    Simulation simulation(scenario, kCpu);
    for (int second = 0; second < 180; second += 5) {
      const Statistics now = run_for(simulation, 5);
      CHECK(now.remaining == 216);
      CHECK(now.mean_speed < 0.3);
      CHECK(deepest_overlap(simulation.people()) < 0.1);
    }
  });
}

TEST_CASE("two people on one spot separate") {
  for_each_model([](const std::string& model) {
    Scenario scenario = plan_with_exit(rectangle(0, 0, 30, 6), rectangle(29, 0, 30, 6), model);
    add_people(scenario, {{3, 3}, {3, 3}});
    Simulation simulation(scenario, kCpu);
    run_for(simulation, 2);
    CHECK(deepest_overlap(simulation.people()) < 0);
  });
}

TEST_CASE("two people head-on, exactly in line, pass each other") {
  for_each_model([](const std::string& model) {
    Scenario scenario = plan_with_exit(rectangle(0, 0, 12, 2), rectangle(11, 0, 12, 2), model);
    scenario.exits.push_back({{"west"}, {rectangle(0, 0, 1, 2)}});
    add_people(scenario, {{2, 1}}).goals = {{"out"}};
    add_people(scenario, {{10, 1}}).goals = {{"west"}};
    Simulation simulation(scenario, kCpu);
    CHECK(run_for(simulation, 20).finished());
  });
}

}  // namespace crowdsim::test
