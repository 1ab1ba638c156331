// People decide once in six steps. These tests hold what must not suffer from that.
#include <fmt/format.h>

#include <map>

#include "sim/api/internal.h"
#include "sim/backend/backend.h"
#include "tests/support.h"

namespace crowdsim::test {
namespace {

/// Returns one person who runs east at 7 m/s along the middle of a wide field, from `x` on.
Scenario sprinter(double x) {
  Scenario scenario = plan_with_exit(rectangle(0, 0, 60, 20), rectangle(40, 0, 40.15, 20));
  add_people(scenario, {{x, 10}}).speed = Distribution::constant(7);
  return scenario;
}

}  // namespace

TEST_CASE("a sixth of the crowd decides in each step, and crossing a border changes nobody's turn") {
  Scenario corridor;
  corridor.walkable.value = rectangle(0, 0, 10, 6);
  corridor.periodic = true;
  add_crowd(corridor, rectangle(0, 0, 10, 6), 60).direction = {1, 0};
  const Scenario stairs = load_scenario("tower", {.seed = 1, .agents = 200, .model = {}});
  for (const Scenario& scenario : {corridor, stairs}) {
    Simulation simulation(scenario, kCpu);
    simulation.step(scenario.periodic ? 1 : 3000);
    std::map<uint32_t, std::pair<Body, Intent>> last;
    std::map<uint32_t, int> first_change;
    std::array<int, 6> decisions{};
    int jumps = 0;
    int out_of_turn = 0;
    for (int step = 0; step < 600; ++step, simulation.step()) {
      const SimState state = backend_of(simulation).save_people();
      for (size_t i = 0; i < state.bodies.size(); ++i) {
        const Mind& mind = state.minds[i];
        const auto [body, intent] = last.try_emplace(mind.id, state.bodies[i], mind.intent).first->second;
        last[mind.id] = {state.bodies[i], mind.intent};
        jumps += length(position_of(state.bodies[i]) - position_of(body)) > 1 ? 1 : 0;
        if (mind.intent.target == intent.target || is_waiting(body)) continue;
        ++decisions.at(step % 6);
        out_of_turn += (step - first_change.try_emplace(mind.id, step).first->second) % 6 == 0 ? 0 : 1;
      }
    }
    CHECK(jumps > 10);
    CHECK(out_of_turn == 0);
    CHECK(std::ranges::min(decisions) > 0.7 * std::ranges::max(decisions));
  }
}

TEST_CASE("a sprinter misses neither a thin exit nor a new wall between two turns") {
  for (int phase = 0; phase < 12; ++phase) {
    Simulation to_exit(sprinter(10 + 0.06 * phase), kCpu);
    double farthest = 0;
    run_for(to_exit, 8, [&] {
      for (const Person& person : to_exit.people()) farthest = std::max(farthest, person.position.x);
    });
    CHECK(to_exit.statistics().arrived == 1);
    CHECK(farthest < 40.15);

    Simulation to_wall(sprinter(10), kCpu);
    to_wall.step(180 + phase);
    const double wall = to_wall.people()[0].position.x + 0.2;
    REQUIRE(to_wall.people()[0].velocity.x > 6);
    to_wall.add_obstacle("wall", rectangle(wall, 0, wall + 0.05, 20));
    to_wall.step(30);
    CHECK(to_wall.people()[0].position.x < wall);
  }
}

TEST_CASE("steering, and its end, take effect in the next step") {
  Simulation simulation(sprinter(10), kCpu);
  for (int phase = 0; phase < 6; ++phase) {
    simulation.step(5);
    simulation.steer({{1, Position{0, 1}}});
    simulation.step();
    CHECK(simulation.people()[0].heading.y > 0.99);
    simulation.steer({{1, {}}});
    simulation.step();
    CHECK(simulation.people()[0].heading.x > 0.99);
  }
}

TEST_CASE("a jam does not twitch at the period of the turns") {
  Simulation simulation(load_scenario("hall"), kCpu);
  simulation.step(1200);
  // For each person, this sums the velocity in each of the six steps of a turn.
  constexpr int kTurns = 50;
  std::map<uint32_t, std::array<Position, 6>> sums;
  std::map<uint32_t, int> seen;
  for (int step = 0; step < 6 * kTurns; ++step, simulation.step()) {
    for (const Person& person : simulation.people()) {
      Position& sum = sums[person.id].at(step % 6);
      sum = {sum.x + person.velocity.x, sum.y + person.velocity.y};
      ++seen[person.id];
    }
  }
  // The second difference leaves out a steady gain of speed.
  double worst = 0;
  for (const auto& [id, at] : sums) {
    for (size_t i = 1; seen[id] == 6 * kTurns && i < 5; ++i) {
      const Position between{(at[i - 1].x + at[i + 1].x) / 2, (at[i - 1].y + at[i + 1].y) / 2};
      worst = std::max(worst, distance(at[i], between) / kTurns);
    }
  }
  CHECK(worst > 0);
  CHECK(worst < 0.003);  // At 3 mm/s, a ripple moves nobody by a tenth of a millimetre.
}

TEST_CASE("a state may have more transitions than one word has bits, and the last can watch the neighbours") {
  std::string transitions;
  for (int i = 0; i < 40; ++i) transitions += fmt::format("{{ denser_than = {}, to = 'wrong' }}, ", 5 + 0.1 * i);
  Simulation simulation(from_toml(room_with_exit(10, 10) + R"(
    [[crowd]]
    at = [[2, 2], [8, 8]]
    state = "watch"
    [[crowd]]
    at = [[3, 2]]
    state = "beacon"
    [[state]]
    name = "beacon"
    wait = true
    next = { after = 100, to = "right" }
    [[state]]
    name = "wrong"
    go = "east"
    [[state]]
    name = "right"
    go = "east"
    [[state]]
    name = "watch"
    wait = true
    next = [)" + transitions + "{ neighbours = 'beacon', to = 'right' }]"),
                        kCpu);
  simulation.step(36);
  CHECK(count_in(simulation, "right") == 1);
  CHECK(count_in(simulation, "watch") == 1);
}

}  // namespace crowdsim::test
