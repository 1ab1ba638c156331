#include "crowdsim/simulation.h"
#include "tests/support.h"

namespace crowdsim::test {
namespace {

constexpr double kLength = 12;

/// Two crowds meet at x = `middle`, in a corridor 2 m wide plus a margin on each side.
Scenario meeting(double middle, const std::string& model, double margin = 0) {
  Scenario scenario;
  scenario.model.name.value = model;
  scenario.walkable.value = rectangle(0, -margin, kLength, 2 + margin);
  scenario.periodic = true;
  for (const double way : {1.0, -1.0}) {
    std::vector<Position> spots;
    spots.reserve(8);
    for (int i = 0; i < 8; ++i)
      spots.push_back({std::fmod(middle + kLength - way * (0.5 + 0.25 * i), kLength), 0.25 + 0.5 * (i % 3)});
    add_people(scenario, spots).direction = {way, 0};
  }
  scenario.lines.push_back({{"middle"}, {middle, 0}, {middle, 2}});
  return scenario;
}

}  // namespace

TEST_CASE("a meeting at the boundary of a periodic corridor goes as one in its middle") {
  for_each_model([](const std::string& model) {
    Simulation middle(meeting(kLength / 2, model, 5), kCpu);
    Simulation boundary(meeting(0, model, 5), kCpu);
    middle.step(100);
    boundary.step(100);
    const std::vector<Person> expected = middle.people();
    for (const Person& person : boundary.people()) {
      CHECK(person.position.x >= 0);
      CHECK(person.position.x < kLength);
      const Position moved{std::fmod(person.position.x + kLength / 2, kLength), person.position.y};
      CHECK(distance(moved, expected[person.id - 1].position) == 0);
    }
    Simulation narrow(meeting(0, model), kCpu);
    narrow.step(1800);
    CHECK(narrow.crossings()[0].size() == 16);
  });
}

TEST_CASE("a periodic plan needs matching ends, some length and no exit") {
  Scenario scenario = meeting(6, "");
  scenario.walkable.value = "POLYGON ((0 0, 12 0, 12 3, 0 2, 0 0))";
  check_mentions(refusal(scenario), {"periodic", "same y"});
  scenario.walkable.value = rectangle(3, 0, 9, 2);
  check_mentions(refusal(scenario), {"at least 8 m"});
  scenario.exits.push_back({{"out"}, {rectangle(3, 0, 4, 2)}});
  check_mentions(refusal(scenario), {"no exits"});
}

}  // namespace crowdsim::test
