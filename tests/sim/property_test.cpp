// This test tries every model on random plans and crowds.
#include <algorithm>

#include "sim/api/internal.h"
#include "sim/world/world.h"
#include "tests/sim/wall_watch.h"
#include "tests/support.h"

namespace crowdsim::test {
namespace {

/// A turned room has an obstacle in each of 4 x 3 plots: triangles, thin walls and blocks, 0.6 m or more apart.
Scenario random_scenario(uint64_t seed, const std::string& model) {
  Random random(seed, Purpose::kScene, 0);
  const Turn turn{random.uniform(0, 360)};
  std::vector<std::vector<Position>> rings{{{0, 0}, {20, 0}, {20, 12}, {0, 12}}};
  for (int plot = 0; plot < 12; ++plot) {
    const int row = plot / 4;
    const Position centre{4 + 4.0 * (plot % 4), 2 + 4.0 * row};
    const Turn tilt{random.uniform(0, 360)};
    const double half = random.below(2) == 0 ? 0.01 : random.uniform(0.1, 0.7);
    std::vector<Position>& ring = rings.emplace_back();
    for (const Position corner : {Position{-1.2, -half}, {1.2, -half}, {1.2, half}, {-1.2, half}}) {
      ring.push_back({centre.x + tilt(corner).x, centre.y + tilt(corner).y});
    }
    if (half > 0.1 && random.below(2) == 0) ring.pop_back();
  }
  const double door = random.uniform(0, 10);
  Scenario scenario =
      plan_with_exit(turn.polygon(rings), turn.box(19.5, door, 20, door + random.uniform(0.7, 2)), model);
  scenario.exits.push_back({{"west"}, {turn.box(0, 0, 0.5, 12)}});
  scenario.seed = seed;
  Crowd& crowd = add_crowd(scenario, turn.box(1, 0, 19, 12), 20 + random.below(130));
  // The classic model has no right of way where two cannot pass, so it gets no counterflow.
  if (model != "classic") crowd.choose = Crowd::Choose::kRandom;
  crowd.profiles = {{"adults", 4}, {"children", 1}, {"elderly", 1}, {"reduced_mobility", random.uniform()}};
  crowd.premovement = {Distribution::Kind::kUniform, 0, 0, 0, random.uniform(0, 10)};
  for (ListedPerson& late : add_people(scenario, std::vector(10, turn({1.5, 6}))).people)
    late.enters = random.uniform(1, 5);
  return scenario;
}

bool plausible(const Person& person) {
  return distance(person.velocity, {}) < 2.3 && distance(person.heading, {}) < 1.001;
}

}  // namespace

TEST_CASE("on random plans nobody crosses a wall, is lost or fails to arrive") {
  for_each_model([](const std::string& model) {
    for (uint64_t seed = 1; seed <= 25; ++seed) {
      CAPTURE(seed);
      Simulation simulation(random_scenario(seed, model), kCpu);
      const uint64_t everyone = world_of(simulation).start.arrivals.size();
      WallWatch watch(simulation);
      int crossings = watch.crossings();
      bool sound = true;
      const Statistics end = run_for(simulation, 300, [&] {
        crossings += watch.crossings();
        const Statistics now = simulation.statistics();
        const std::vector<Person> people = simulation.people();
        sound = sound && now.arrived + people.size() + now.to_enter == everyone &&
                now.spawned == now.arrived + now.remaining && std::ranges::all_of(people, plausible);
      });
      CHECK(crossings == 0);
      CHECK(sound);
      CHECK(end.arrived == everyone);
    }
  });
}

}  // namespace crowdsim::test
