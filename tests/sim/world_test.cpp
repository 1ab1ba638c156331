#include <regex>

#include "sim/world/world.h"
#include "tests/support.h"

namespace crowdsim::test {
namespace {

uint64_t hash_in(const std::string& plan, Position shift = {}) {
  Scenario scenario = plan_with_exit(plan, rectangle(shift.x + 9, shift.y, shift.x + 10, shift.y + 6));
  add_crowd(scenario, rectangle(shift.x, shift.y, shift.x + 4, shift.y + 6), 40);
  Simulation simulation(scenario, kCpu);
  simulation.step(300);
  return simulation.state_hash();
}

}  // namespace

TEST_CASE("every way to write a plan gives the same run") {
  const uint64_t clean = hash_in("POLYGON ((0 0, 10 0, 10 6, 0 6, 0 0), (5 2, 5 4, 6 4, 6 2, 5 2))");
  CHECK(clean != hash_in(rectangle(0, 0, 10, 6)));
  CHECK(clean == hash_in("POLYGON ((10 6, 10 0, 0 0, 0 6, 10 6), (6 4, 5 4, 5 2, 6 2, 6 4))"));
  CHECK(clean == hash_in("POLYGON ((0 0, 0 0, 1e-14 0, 3 0, 10 0, 10 6, 0 6, 0 0), (5 2, 5 4, 5 4, 6 4, 6 2, 5 2))"));
  CHECK(clean == hash_in("GEOMETRYCOLLECTION (GEOMETRYCOLLECTION (POLYGON ((0 0, 5 0, 5 6, 0 6, 0 0))),"
                         "MULTIPOLYGON (((4 0, 10 0, 10 6, 4 6, 4 4, 6 4, 6 2, 4 2, 4 0))))"));
  CHECK(clean == hash_in("POLYGON ((395000 5268000, 395010 5268000, 395010 5268006, 395000 5268006, 395000 5268000),"
                         "(395005 5268002, 395005 5268004, 395006 5268004, 395006 5268002, 395005 5268002))",
                         {395000, 5268000}));
}

TEST_CASE("crowds are placed inside their area, clear of walls and of each other") {
  Scenario scenario =
      plan_with_exit("POLYGON ((0 0, 20 0, 20 10, 0 10, 0 0), (4 4, 6 4, 6 6, 4 6, 4 4))", rectangle(19, 0, 20, 10));
  add_crowd(scenario, rectangle(-5, -5, 10, 15), 200).radius = {Distribution::Kind::kUniform, 0.2, 0, 0.15, 0.25};
  add_crowd(scenario, rectangle(5, 0, 10, 10), 15);
  add_people(scenario, {{2, 2}, {8, 8}});
  const Simulation simulation(scenario, kCpu);
  const std::vector<Person> people = simulation.people();
  CHECK(people.size() == 217);
  CHECK(deepest_overlap(people) <= 0);
  for (const Person& person : people) {
    const auto [x, y] = person.position;
    const double from_hole = std::hypot(std::max(std::abs(x - 5) - 1, 0.0), std::max(std::abs(y - 5) - 1, 0.0));
    CHECK(std::min({x, y, 10 - y, from_hole}) >= person.radius - 1e-4);
    CHECK(x <= 10);
  }
}

TEST_CASE("a crowd that does not fit is refused with a number that does") {
  Scenario scenario = plan_with_exit(rectangle(0, 0, 10, 5), rectangle(9, 0, 10, 5));
  Crowd& crowd = add_crowd(scenario, rectangle(0, 0, 5, 5), 1'000'000'000'000);
  const std::string message = refusal(scenario);
  std::smatch number;
  REQUIRE(std::regex_search(message, number, std::regex("; ([0-9]+) would")));
  crowd.count = std::stoul(number[1]);
  CHECK(crowd.count > 6 * 25);
  CHECK(refusal(scenario) == "accepted");
  ++crowd.count;
  CHECK(refusal(scenario) != "accepted");
  check_mentions(refusal([] { load_scenario("plaza", {.seed = 1, .agents = 1'000'000'000'000, .model = {}}); }),
                 {"do not fit the memory", "would"});
}

TEST_CASE("what is outside the plan, cut off or named twice is refused by name") {
  Scenario scenario = plan_with_exit("MULTIPOLYGON (((0 0, 9 0, 9 5, 0 5, 0 0)), ((20 0, 25 0, 25 5, 20 5, 20 0)))",
                                     rectangle(8, 0, 9, 5));
  SUBCASE("a person") {
    add_people(scenario, {{15, 2}}).name = {"guests", "f:3"};
    check_mentions(refusal(scenario), {"f:3", "guests", "(15, 2)", "outside"});
  }
  SUBCASE("an exit") {
    scenario.exits.push_back({{"lost"}, {rectangle(12, 0, 13, 1), "f:7"}});
    check_mentions(refusal(scenario), {"f:7", "lost", "outside"});
  }
  SUBCASE("a name") {
    scenario.exits.push_back({{"out", "f:9"}, {rectangle(0, 0, 1, 1)}});
    check_mentions(refusal(scenario), {"f:9", "duplicate", "out"});
  }
  SUBCASE("a goal") {
    add_people(scenario, {{2, 2}, {22, 2}, {23, 2}});
    check_mentions(refusal(scenario), {"2 people", "cannot reach", "(22.00, 2.00)"});
  }
}

}  // namespace crowdsim::test
