// These tests cover the calls with which a game changes a running crowd.
#include "tests/support.h"

namespace crowdsim::test {
namespace {

Simulation empty_room() { return Simulation(from_toml(room_with_exit(20, 10)), kCpu); }

Position row_of(const Arrays& arrays, uint32_t id) {
  const double* row = arrays.positions.get() + size_t{2} * (id - 1);
  return {row[0], row[1]};
}

}  // namespace

TEST_CASE("people who are added walk to the exit, and those who are removed count as arrived") {
  Simulation simulation = empty_room();
  CHECK(simulation.add_people({{{2, 2}}, {{2, 8}, "", 0.5}}) == 1);
  simulation.step(60);
  CHECK(simulation.add_people({{{2, 5}}}) == 3);
  CHECK(simulation.people().at(1).desired_speed == 0.5);
  simulation.remove_people({2, 2});
  CHECK(simulation.statistics().arrived == 1);
  CHECK(simulation.run() == Ending::kFinished);
  const Statistics end = simulation.statistics();
  CHECK(end.spawned == 3);
  CHECK(end.arrived == 3);
  CHECK(end.exits.at(0) == 2);
}

TEST_CASE("a refused batch adds nobody") {
  Simulation simulation = empty_room();
  check_mentions(refusal([&] { simulation.add_people({{{2, 2}}, {{25, 2}}}); }), {"(25, 2)", "outside"});
  check_mentions(refusal([&] { simulation.add_people({{{NAN, 2}}}); }), {"outside"});
  check_mentions(refusal([&] { simulation.add_people({{{2, 2}, "staff"}}); }), {"crowd 'staff'"});
  check_mentions(refusal([&] { simulation.add_people({{{2, 2}, "", 9}}); }), {"speed"});
  check_mentions(refusal([&] { simulation.remove_people({1}); }), {"no person 1"});
  check_mentions(refusal([&] { simulation.steer({{0, {}}}); }), {"no person 0"});
  CHECK(simulation.statistics().spawned == 0);
}

TEST_CASE("a scenario that a program fills in is checked as a file is") {
  const auto message = [](const std::function<void(Scenario&, Crowd&)>& spoil) {
    Scenario scenario = plan_with_exit(rectangle(0, 0, 9, 9), rectangle(8, 0, 9, 9));
    spoil(scenario, add_crowd(scenario, rectangle(1, 1, 5, 5), 3));
    return refusal(scenario);
  };
  CHECK(message([](Scenario&, Crowd& c) { c.speed = Distribution::normal(1.3, 0.2, 1, 2); }) == "accepted");
  check_mentions(message([](Scenario&, Crowd& c) { c.speed = Distribution{.mean = 1.3}; }), {"'speed'", "max"});
  check_mentions(message([](Scenario&, Crowd& c) { c.radius = Distribution::uniform(-1, 0.2); }), {"'radius'", "-1"});
  check_mentions(message([](Scenario&, Crowd& c) { c.direction = Position{}; }), {"'direction'"});
  check_mentions(message([](Scenario&, Crowd& c) { c.density = NAN; }), {"'density'"});
  check_mentions(message([](Scenario& s, Crowd&) { s.route_cell = 0.3; }), {"power of two"});
  check_mentions(message([](Scenario& s, Crowd&) { s.counters.emplace_back(); }), {"counter", "'at'"});
}

TEST_CASE("it does not matter whether people are added one by one or together") {
  std::vector<Newcomer> all;
  for (int row = 0; row < 35; ++row) {
    for (int column = 0; column < 35; ++column) all.push_back({{1 + 0.6 * column, 1 + 0.6 * row}});
  }
  const Scenario scenario = from_toml(room_with_exit(30, 30));
  Simulation together(scenario, kCpu);
  Simulation singly(scenario, kCpu);
  together.add_people(all);
  for (const Newcomer& one : all) singly.add_people({one});
  together.step(30);
  singly.step(30);
  CHECK(singly.state_hash() == together.state_hash());
}

TEST_CASE("steering replaces the goal until it is lifted, and keeps people inside the walls") {
  Simulation simulation = empty_room();
  const uint32_t id = simulation.add_people({{{10, 5}}});
  simulation.steer({{id, Position{0, 0.8}}});
  simulation.step(180);
  CHECK(simulation.people().at(0).velocity.y == doctest::Approx(0.8).epsilon(0.02));
  simulation.step(600);
  CHECK(distance(simulation.people().at(0).position, {10, 9.8}) < 0.1);
  simulation.steer({{id, {}}});
  CHECK(simulation.run(40, [](const Statistics& /*now*/) { return 0; }) == Ending::kStopped);
  CHECK(simulation.run(1) == Ending::kUntil);
  simulation.run(40);
  CHECK(simulation.statistics().exits.at(0) == 1);
}

TEST_CASE("in a plan with no exit, people stand until they are steered or sent") {
  Scenario scenario;
  scenario.walkable = {rectangle(0, 0, 20, 10)};
  Simulation simulation(scenario, kCpu);
  simulation.add_people({{{2, 2}}, {{2, 8}}, {{10, 5}}});
  simulation.send({{1, {18, 2}}});
  simulation.steer({{2, Position{1, 0}}});
  simulation.step(300);
  simulation.steer({{2, {}}});
  simulation.step(1200);
  const std::vector<Person> people = simulation.people();
  CHECK(distance(people.at(0).position, {18, 2}) < 0.4);
  CHECK(distance(people.at(1).position, {7, 8}) < 0.2);
  CHECK(distance(people.at(2).position, {10, 5}) < 0.1);
}

TEST_CASE("arrays follow the steps, take desired velocities, and outlive growth and the simulation") {
  Arrays early;
  Arrays late;
  Position last;
  {
    Simulation simulation = empty_room();
    simulation.add_people({{{10, 5}}, {{3, 3}}});
    early = simulation.arrays();
    early.desired_velocities.get()[0] = -1;
    early.desired_velocities.get()[1] = 0;
    simulation.remove_people({2});
    simulation.step(120);
    last = simulation.people().at(0).position;
    CHECK(last.x < 9);
    CHECK(std::isnan(row_of(early, 2).x));
    const uint32_t first = simulation.add_people(std::vector<Newcomer>(2000, {{15, 2}}));
    std::vector<uint32_t> others(2000);
    for (uint32_t i = 0; i < others.size(); ++i) others[i] = first + i;
    simulation.remove_people(others);
    simulation.step(60);
    late = simulation.arrays();
  }
  CHECK(distance(row_of(early, 1), last) == 0);
  CHECK(late.rows == 2002);
  CHECK(row_of(late, 1).x == doctest::Approx(last.x - 1).epsilon(0.01));
}

TEST_CASE("an obstacle that is moved frees its old position and blocks its new one") {
  Simulation simulation = empty_room();
  simulation.add_obstacle("cart", rectangle(9, 0, 10, 6));
  const std::vector<Look> looks{{{2, 2}, {18, 2}}, {{2, 8}, {18, 8}}};
  CHECK(simulation.can_see(looks) == std::vector<uint8_t>{0, 1});
  simulation.add_people({{{2, 8}}});
  simulation.move_obstacle("cart", rectangle(9, 4, 10, 10));
  CHECK(simulation.can_see(looks) == std::vector<uint8_t>{1, 0});
  check_mentions(refusal([&] { simulation.move_obstacle("cart", rectangle(50, 0, 51, 1)); }), {"outside"});
  double lowest = 8;
  simulation.run(60, [&](const Statistics& /*now*/) {
    for (const Person& person : simulation.people()) lowest = std::min(lowest, person.position.y);
    return 10;
  });
  CHECK(simulation.statistics().finished());
  CHECK(lowest < 4);
  simulation.reset();
  CHECK(simulation.can_see(looks) == std::vector<uint8_t>{1, 1});
  simulation.add_obstacle("cart", rectangle(9, 0, 10, 6));
  CHECK(simulation.can_see(looks) == std::vector<uint8_t>{0, 1});
}

}  // namespace crowdsim::test
