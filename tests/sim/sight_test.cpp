#include <numbers>

#include "sim/core/random.h"
#include "tests/support.h"

namespace crowdsim::test {
namespace {

using Edge = std::pair<Position, Position>;

/// The result is exact for the coordinates used here, which are multiples of 1/4 m.
double side(Position a, Position b, Position p) { return (b.x - a.x) * (p.y - a.y) - (b.y - a.y) * (p.x - a.x); }

bool lies_on(const Edge& edge, Position p) {
  const auto [a, b] = edge;
  return side(a, b, p) == 0 && (p.x - a.x) * (p.x - b.x) + (p.y - a.y) * (p.y - b.y) <= 0;
}

bool meet(const Edge& s, const Edge& t) {
  return (side(s.first, s.second, t.first) * side(s.first, s.second, t.second) < 0 &&
          side(t.first, t.second, s.first) * side(t.first, t.second, s.second) < 0) ||
         lies_on(s, t.first) || lies_on(s, t.second) || lies_on(t, s.first) || lies_on(t, s.second);
}

double distance_to(const Edge& edge, Position p) {
  const auto [a, b] = edge;
  const double along =
      std::clamp(((p.x - a.x) * (b.x - a.x) + (p.y - a.y) * (b.y - a.y)) / std::pow(distance(a, b), 2), 0.0, 1.0);
  return distance(p, {std::lerp(a.x, b.x, along), std::lerp(a.y, b.y, along)});
}

/// The plan is a room with random triangles. Corners and looks lie on one coarse grid, so rays often graze corners and
/// run along walls.
struct RandomPlan {
  explicit RandomPlan(uint64_t seed) : random(seed, Purpose::kScene, 0) {
    std::vector<std::vector<Position>> rings{{{0, 0}, {80, 0}, {80, 60}, {0, 60}}};
    for (int plot = 0; plot < 48; ++plot) {
      const int row = plot / 8;
      const auto corner = [&] { return spot(10.0 * (plot % 8) + 1, 10.0 * row + 1, 8, 8); };
      const std::vector<Position> ring{corner(), corner(), corner()};
      if (side(ring[0], ring[1], ring[2]) != 0) rings.push_back(ring);
    }
    for (const auto& ring : rings) {
      for (size_t i = 0; i < ring.size(); ++i) walls.emplace_back(ring[i], ring[(i + 1) % ring.size()]);
    }
    scenario.walkable.value = Turn{}.polygon(rings);
    add_crowd(scenario, scenario.walkable.value, seed % 2 == 0 ? 50 : 600).direction = {1, 0};
    scenario.crowds[0].radius = {Distribution::Kind::kUniform, 0.3, 0, 0.1, 0.5};
    while (looks.size() < 10'000) {
      const Look look{spot(0, 0, 80, 60), spot(0, 0, 80, 60), {random.normal(), random.normal()}};
      if (distance(look.from, look.to) < random.uniform(0, 100) && distance(look.from, look.to) > 0)
        looks.push_back(look);
    }
  }

  Position spot(double left, double bottom, uint64_t width, uint64_t height) {
    return {left + static_cast<double>(random.below(4 * width + 1)) / 4,
            bottom + static_cast<double>(random.below(4 * height + 1)) / 4};
  }

  Random random;
  Scenario scenario;
  std::vector<Edge> walls;
  std::vector<Look> looks;
};

/// Returns by how much a look is within the eyes' limits. The result is negative if it is outside them.
double margin_of(const Look& look, const Eyes& eyes, const std::vector<Person>& people) {
  const double angle =
      std::atan2(look.to.y - look.from.y, look.to.x - look.from.x) - std::atan2(look.facing.y, look.facing.x);
  double margin = std::min(eyes.range - distance(look.from, look.to),
                           eyes.field_of_view * std::numbers::pi / 360 - std::acos(std::cos(angle)));
  for (const Person& person : people) {
    const double to_end = std::min(distance(person.position, look.from), distance(person.position, look.to));
    margin = std::min(
        margin, std::max(distance_to({look.from, look.to}, person.position) - person.radius, person.radius - to_end));
  }
  return margin;
}

void check_sight(const Compute& compute, uint64_t plans) {
  for (uint64_t seed = 1; seed <= plans; ++seed) {
    CAPTURE(seed);
    const RandomPlan plan(seed);
    Simulation simulation(plan.scenario, compute);
    simulation.step(30);
    const Eyes eyes{35, 100 + 25.0 * static_cast<double>(seed), true};
    const std::vector<uint8_t> by_walls = simulation.can_see(plan.looks);
    const std::vector<uint8_t> by_all = simulation.can_see(plan.looks, eyes);
    const std::vector<Person> people = simulation.people();
    int wrong = 0;
    for (size_t i = 0; i < plan.looks.size(); ++i) {
      const Look& look = plan.looks[i];
      const bool clear =
          std::ranges::none_of(plan.walls, [&](const Edge& wall) { return meet(wall, {look.from, look.to}); });
      const double margin = clear ? margin_of(look, eyes, people) : -1;
      wrong += (by_walls[i] != 0) != clear || (std::abs(margin) > 1e-4 && (by_all[i] != 0) != (margin > 0)) ? 1 : 0;
    }
    CHECK(wrong == 0);
    CHECK(std::ranges::count(by_all, 1) > 200);
    CHECK(std::ranges::count(by_walls, 0) > 2000);

    Simulation unasked(plan.scenario, kCpu);
    unasked.step(40);
    simulation.step(10);
    CHECK(simulation.state_hash() == unasked.state_hash());
  }
}

}  // namespace

TEST_CASE("sight agrees with a test of every wall and body, on random plans") { check_sight(kCpu, 10); }

TEST_CASE("CUDA keeps to a test of every wall and body" * doctest::test_suite("gpu")) {
  if (have_gpu()) check_sight(kGpu, 4);
}

TEST_CASE("a visibility map shows the shadows of walls and shut doors, and the range") {
  Scenario scenario =
      plan_with_exit("POLYGON ((0 0, 20 0, 20 10, 0 10, 0 0), (4 4, 6 4, 6 6, 4 6, 4 4))", rectangle(19, 0, 20, 10));
  scenario.doors = {{{"curtain"}, {}, {10, 0}, {10, 10}}};
  Simulation simulation(scenario, kCpu);
  const auto area = [&](const Eyes& eyes) {
    return static_cast<double>(std::ranges::count(simulation.visibility({2, 5}, 0.05, eyes).seen, 1)) * 0.0025;
  };
  // The pillar's shadow widens from 2 m at x = 4 to the whole room at x = 12.
  CHECK(area({}) == doctest::Approx(120 - 48).epsilon(0.005));
  CHECK(area({.range = 1.5}) == doctest::Approx(std::numbers::pi * 2.25).epsilon(0.01));
  simulation.set_door("curtain", false);
  CHECK(area({}) == doctest::Approx(99.5 - 29.6).epsilon(0.005));
  const VisibilityMap map = simulation.visibility({2, 5}, 1);
  CHECK(map.seen[9 * map.columns + 7] == 1);
  CHECK(map.seen[5 * map.columns + 7] == 0);
  CHECK(simulation.can_see({{{2, 5}, {1e9, 5}}, {{NAN, 5}, {2, 5}}}) == std::vector<uint8_t>{0, 0});
  check_mentions(refusal([&] { static_cast<void>(simulation.visibility({5, 5}, 1)); }), {"outside"});
  check_mentions(refusal([&] { static_cast<void>(simulation.visibility({2, 5}, 1e-5)); }), {"at most"});
}

}  // namespace crowdsim::test
