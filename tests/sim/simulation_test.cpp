#include "tests/support.h"

namespace crowdsim::test {
TEST_CASE("entry onto a taken spot is deferred and counted, and nobody is dropped") {
  for_each_model([](const std::string& model) {
    Scenario scenario = plan_with_exit(rectangle(0, 0, 10, 4), rectangle(9, 0, 10, 4), model);
    for (ListedPerson& person : add_people(scenario, std::vector<Position>(20, {1, 2})).people) person.enters = 1;
    Simulation simulation(scenario, kCpu);
    CHECK(run_for(simulation, 59.0 / 60).spawned == 0);
    CHECK(run_for(simulation, 1.0 / 60).spawned == 1);
    double overlap = 0;
    const Statistics end =
        run_for(simulation, 60, [&] { overlap = std::max(overlap, deepest_overlap(simulation.people())); });
    CHECK(end.arrived == 20);
    CHECK(end.deferred == 19);
    CHECK(overlap < 0.05);
  });
}

TEST_CASE("the number of people changes during a run, and reset goes back to the start") {
  Simulation simulation(load_scenario("hall"), kCpu);
  const uint64_t start = simulation.state_hash();
  simulation.step(60);
  CHECK(simulation.set_population(100) == 100);
  CHECK(simulation.set_population(2000) == 2000);
  simulation.step();
  const Statistics now = simulation.statistics();
  CHECK(now.step == 61);
  CHECK(now.spawned == now.arrived + simulation.people().size());
  CHECK(simulation.set_population(100'000) < 20'000);
  simulation.reset();
  CHECK(simulation.state_hash() == start);
}

TEST_CASE("a refused parameter changes nothing") {
  Simulation simulation(load_scenario("hall"), kCpu);
  check_mentions(refusal([&] { simulation.set_parameter("relaxatoin", 1); }), {"did you mean 'relaxation'"});
  check_mentions(refusal([&] { simulation.set_parameter("relaxation", NAN); }), {"must be from"});
  CHECK(simulation.model().parameters.empty());
}

TEST_CASE("a crowd that cannot move is a stall, and one that is slow is not") {
  for (const double speed : {0.0, 0.05}) {
    Scenario scenario = plan_with_exit(rectangle(0, 0, 40, 4), rectangle(39, 0, 40, 4));
    add_people(scenario, {{2, 2}}).speed = Distribution::constant(speed);
    Simulation simulation(scenario, kCpu);
    const bool stalled = simulation.run(180) == Ending::kStalled;
    CHECK(stalled == (speed == 0));
    if (stalled) CHECK(distance(simulation.jams().at(0).position, {2, 2}) < 0.1);
  }
}

}  // namespace crowdsim::test
