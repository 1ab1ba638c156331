#include "sim/model/classic.h"

#include "tests/support.h"

namespace crowdsim::test {
namespace {

/// This is the classic law in double precision, over all pairs, written from its equation.
Position reference_velocity(const Person& self, const std::vector<Person>& all, double strength) {
  double ax = (self.desired_speed * self.heading.x - self.velocity.x) / 0.5;
  double ay = (self.desired_speed * self.heading.y - self.velocity.y) / 0.5;
  for (const Person& other : all) {
    const double d = distance(self.position, other.position);
    if (other.id == self.id || d >= 2) continue;
    const Position n{(self.position.x - other.position.x) / d, (self.position.y - other.position.y) / d};
    const double cosine = -(n.x * self.heading.x + n.y * self.heading.y);
    const double overlap = self.radius + other.radius - d;
    const double force = strength * std::exp(overlap / 0.3) * (0.65 + 0.35 * cosine) + 500 * std::max(overlap, 0.0);
    ax += force * n.x;
    ay += force * n.y;
  }
  const Position v{self.velocity.x + ax / 60, self.velocity.y + ay / 60};
  const double scale = std::min(1.0, 2 / std::hypot(v.x, v.y));
  return {v.x * scale, v.y * scale};
}

}  // namespace

TEST_CASE("a classic step agrees with the law in double precision") {
  Scenario scenario = load_scenario("plaza", {.seed = 1, .agents = 400, .model = "classic"});
  scenario.crowds[0].radius = {Distribution::Kind::kUniform, 0.25, 0, 0.15, 0.35};
  scenario.crowds[0].speed = {Distribution::Kind::kUniform, 1.3, 0, 0.8, 1.8};
  Simulation simulation(scenario, kCpu);
  for (const double strength : {3.0, 3.0, 8.0}) {
    simulation.set_parameter("strength", strength);
    const std::vector<Person> before = simulation.people();
    simulation.step();
    double velocity_error = 0;
    double position_error = 0;
    for (const Person& after : simulation.people()) {
      const Person& self = before[after.id - 1];
      const Position v = reference_velocity(self, before, strength);
      velocity_error = std::max(velocity_error, distance(v, after.velocity));
      position_error =
          std::max(position_error, distance({self.position.x + v.x / 60, self.position.y + v.y / 60}, after.position));
    }
    // Each is stored to one unit per axis: 1/4096 m/s and 1/65536 m.
    CHECK(velocity_error < 2.0 / 4096);
    CHECK(position_error < 2.0 / 65536);
    simulation.step(90);
  }
}

TEST_CASE("a classic push is nothing at distance zero, and at most 1,024 m/s^2") {
  const Classic law({.strength = 50, .falloff = 0.05F, .stiffness = 2000});
  const auto push_from = [&](float metres) {
    const float x = metres * kUnitsPerMetre;
    Push<float> sums{};
    law.contact<float>({0, 0, 0, 250}, {}, {x, 0, x * x}, {0, 0, 0, 250}, sums);
    CHECK(sums.y == 0);
    return sums.x / 4096.0;
  };
  CHECK(push_from(0) == 0);  // Neighbour lists are filled up with their owners.
  for (const float metres : {1e-4F, 0.1F, 0.5F}) {
    CHECK(std::abs(push_from(metres) - 1024) < 0.1);
    CHECK(std::abs(push_from(-metres) + 1024) < 0.1);
  }
}

TEST_CASE("the plaza's forward speed is that of two other implementations") {
  for (const auto& [people, expected] : {std::pair{10'000, 0.435}, {100'000, 0.390}}) {
    Simulation simulation(load_scenario("plaza", {.seed = 1, .agents = people, .model = "classic"}), kCpu);
    simulation.step(260);
    CHECK(std::abs(simulation.statistics().mean_forward_speed - expected) < 0.01);
  }
}

}  // namespace crowdsim::test
