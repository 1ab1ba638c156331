#include <future>

#include "sim/api/internal.h"
#include "sim/world/world.h"
#include "tests/support.h"

namespace crowdsim::test {
namespace {

using Ending = std::pair<uint64_t, MeasureSums>;

Ending ending_of(Simulation simulation, int steps) {
  simulation.step(steps / 2);
  const Person person = simulation.people().at(0);
  simulation.step(60);
  if (world_of(simulation).plan.floors() == 1) simulation.send({{person.id, person.position}});
  simulation.step(steps / 2);
  return {simulation.state_hash(), backend_of(simulation).measure_sums()};
}

/// Adds, steers, sends and removes people, and moves an obstacle. It returns the hashes along the way.
std::vector<uint64_t> play(const Compute& compute, const Compute& later) {
  Simulation simulation(load_scenario("festival", {.seed = {}, .agents = 400, .model = {}}), compute);
  const std::vector<Person> first = simulation.people();
  const auto cart = [&](size_t near) {
    const auto [x, y] = first.at(near).position;
    return rectangle(x - 1, y - 1, x + 1, y + 1);
  };
  simulation.add_obstacle("cart", cart(0));
  std::vector<uint64_t> hashes;
  for (uint32_t round = 0; round < 12; ++round) {
    std::vector<Newcomer> newcomers(round % 4 == 0 ? 350 : 3);
    for (size_t i = 0; i < newcomers.size(); ++i) newcomers[i].position = first.at(i).position;
    const uint32_t id = simulation.add_people(newcomers);
    simulation.steer({{id, Position{1, -0.5}}, {round + 1, Position{}}, {1, {}}});
    simulation.send({{id + 1, first.back().position}});
    simulation.step(45);
    simulation.remove_people({id + 2, round + 20});
    if (round == 5) simulation.move_obstacle("cart", cart(200));
    if (round == 8) simulation.set_compute(later);
    simulation.step(16);
    hashes.push_back(simulation.state_hash());
  }
  return hashes;
}

}  // namespace

TEST_CASE("a game's changes give the same states on every CPU path") { CHECK(play(kScalar, kCpu) == play(kCpu, kCpu)); }

TEST_CASE("a game's changes give the same states on CUDA" * doctest::test_suite("gpu")) {
  if (!have_gpu()) return;
  const std::vector<uint64_t> expected = play(kCpu, kCpu);
  CHECK(play(kGpu, kCpu) == expected);
  CHECK(play(kCpu, kGpu) == expected);
}

TEST_CASE("the runs of an ensemble end as they do alone" * doctest::test_suite("gpu")) {
  if (!have_gpu()) return;
  std::vector<std::pair<Scenario, int>> runs;
  for (const auto& [scene, steps] : {std::pair{"hall", 1200},
                                     {"city", 600},
                                     {"station", 6000},
                                     {"stadium", 3000},
                                     {"tower", 1800},
                                     {"festival", 5400},
                                     {"flock", 300}}) {
    for (const char* model : {"calibrated", "classic"}) {
      Scenario scenario = load_scenario(scene, {.seed = runs.size(), .agents = 500, .model = model});
      scenario.map.emplace();
      for (Door& door : scenario.doors) door.max_flow = {{2, 0.5}};
      runs.emplace_back(scenario, steps);
    }
  }
  Ensemble ensemble(runs.size());
  std::vector<std::future<Ending>> endings;
  endings.reserve(runs.size());
  for (const auto& run : runs) {
    endings.push_back(
        std::async(std::launch::async, [&] { return ending_of(Simulation(run.first, ensemble, kCpu), run.second); }));
  }
  for (size_t i = 0; i < runs.size(); ++i) {
    INFO(runs[i].first.name, ", ", runs[i].first.model.name.value);
    CHECK((endings[i].get() == ending_of(Simulation(runs[i].first, kCpu), runs[i].second)));
  }
  CHECK(ensemble.largest_launch() > 1);
}

TEST_CASE("an ensemble goes on with steps and fields that take several launches" * doctest::test_suite("gpu")) {
  if (!have_gpu()) return;
  // These are far larger than the runs that suit a block: the first for its steps, and the second for its fields.
  const std::vector<Scenario> scenarios{load_scenario("plaza", {.seed = 1, .agents = 20'000, .model = {}}),
                                        load_scenario("city", {.seed = 1, .agents = 50'000, .model = {}})};
  Ensemble ensemble(scenarios.size());
  const auto hash_of = [](Simulation simulation) {
    simulation.step(600);
    return simulation.state_hash();
  };
  std::vector<std::future<uint64_t>> hashes;
  hashes.reserve(scenarios.size());
  for (const Scenario& scenario : scenarios)
    hashes.push_back(std::async(std::launch::async, [&] { return hash_of(Simulation(scenario, ensemble, kCpu)); }));
  for (size_t i = 0; i < scenarios.size(); ++i) CHECK(hashes[i].get() == hash_of(Simulation(scenarios[i], kCpu)));
}

}  // namespace crowdsim::test
