// A sort and its neighbour lists serve several steps, and must change no result. The reference is rebuilt before each
// step, so it always has a fresh sort.
#include "tests/support.h"

namespace crowdsim::test {
namespace {

/// Returns the first step after which the two differ, or 0. `change(simulation, step)` runs before each step.
int first_difference(const Scenario& scenario, const Compute& compute, int steps,
                     const std::function<void(Simulation&, int)>& change = {}) {
  Simulation fresh(scenario, kCpu);
  Simulation listed(scenario, compute);
  for (int step = 1; step <= steps; ++step) {
    fresh.set_compute(kCpu);
    for (Simulation* simulation : {&fresh, &listed}) {
      if (change) change(*simulation, step);
      simulation->step();
    }
    if (fresh.state_hash() != listed.state_hash()) return step;
  }
  return 0;
}

Scenario field(const std::string& model) {
  Scenario scenario;
  scenario.model.name.value = model;
  scenario.walkable.value = rectangle(0, 0, 30, 16);
  return scenario;
}

/// People stroll through each other, so the skin is thin.
Scenario strollers(const std::string& model) {
  Scenario scenario = field(model);
  for (const double way : {1, -1}) {
    Crowd& crowd = add_crowd(scenario, rectangle(10, 2, 20, 14), 120);
    crowd.direction = {way, 0};
    crowd.speed = Distribution::constant(0.1);
    crowd.radius = Distribution::constant(0.15);
  }
  return scenario;
}

void check_lists(const Compute& compute) {
  for_each_model([&](const std::string& model) {
    // Two waves of sprinters outrun any skin.
    Scenario sprint = field(model);
    for (const double way : {1, -1}) {
      Crowd& crowd = add_crowd(sprint, rectangle(13 - 10 * way, 1, 17 - 10 * way, 15), 14);
      crowd.direction = {way, 0};
      crowd.speed = Distribution::constant(7);
    }
    add_crowd(sprint, rectangle(12, 0, 18, 16), 100).direction = {0, 1};
    CHECK(first_difference(sprint, compute, 200) == 0);

    // Small people among a few giants overflow every list of fixed size.
    Scenario packed = field(model);
    Crowd& giants = add_people(packed, {{2, 3}, {28, 3}});
    giants.radius = Distribution::constant(0.5);
    giants.direction = {0, 1};
    Crowd& small = add_crowd(packed, rectangle(12, 0, 18, 5), 400);
    small.radius = Distribution::constant(0.1);
    small.direction = {0, -1};
    CHECK(first_difference(packed, compute, 60) == 0);

    // The calls come at every phase of the sort.
    CHECK(first_difference(strollers(model), compute, 150, [](Simulation& simulation, int step) {
            if (step % 25 == 10) simulation.add_people({{{9.5, 2 + step / 12.0}, "", 3.0}});
            if (step % 25 == 17) simulation.remove_people({static_cast<uint32_t>(step)});
            if (step % 25 == 23) simulation.steer({{static_cast<uint32_t>(step), Position{0, 7}}});
            if (step % 25 == 2) CHECK(simulation.can_see({{{5, 8}, {25, 8}}}, {.bodies = true}).size() == 1);
          }) == 0);

    // People arrive between two sorts, and the last one stops the clock.
    Scenario leaving = plan_with_exit(rectangle(0, 0, 6, 6), rectangle(3, 0, 6, 6), model);
    add_crowd(leaving, rectangle(2, 0, 3, 6), 12);
    CHECK(first_difference(leaving, compute, 240) == 0);
  });
}

}  // namespace

TEST_CASE("neighbour lists on the CPU give the bits of a fresh sort in every step") { check_lists(kCpu); }

TEST_CASE("neighbour lists on CUDA give the bits of a fresh sort in every step" * doctest::test_suite("gpu")) {
  if (have_gpu()) check_lists(kGpu);
}

TEST_CASE("a crowd that CUDA walks in the open first gives the CPU's bits" * doctest::test_suite("gpu")) {
  if (!have_gpu()) return;
  // A block of runners meets walls, a door, an exit's doorway and an overfull list, beside many who stroll.
  Scenario scenario = plan_with_exit(rectangle(0, 0, 800, 800), rectangle(0, 10, 0.5, 12));
  scenario.route_cell = 0.5;
  scenario.walls.push_back({{4, 0}, {4, 8}});
  scenario.doors.push_back({.name = {"door"}, .area = {}, .from = {4, 8}, .to = {4, 14}, .closes = {1}});
  add_crowd(scenario, rectangle(1, 1, 20, 20), 1200).speed = Distribution::constant(3);
  add_crowd(scenario, rectangle(30, 0, 36, 5), 400).radius = Distribution::constant(0.1);
  add_crowd(scenario, rectangle(40, 0, 800, 800), 500'000).direction = {0, 1};
  Simulation cpu(scenario, kCpu);
  Simulation gpu(scenario, kGpu);
  for (Simulation* simulation : {&cpu, &gpu}) simulation->step(200);
  CHECK(gpu.statistics().arrived > 0);
  CHECK(gpu.state_hash() == cpu.state_hash());
}

}  // namespace crowdsim::test
