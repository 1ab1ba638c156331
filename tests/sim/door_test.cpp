#include "crowdsim/simulation.h"
#include "tests/support.h"

namespace crowdsim::test {
namespace {

/// Two rooms of 10 x 10 m are connected by doors of 1.2 m at y = 2 and y = 8. The exit is in the south-east.
Scenario two_doors(Turn turn = {}, const std::string& model = "") {
  Scenario scenario =
      plan_with_exit("GEOMETRYCOLLECTION (" + turn.box(0, 0, 10, 10) + ", " + turn.box(10.4, 0, 20, 10) + ", " +
                         turn.box(9, 1.4, 11, 2.6) + ", " + turn.box(9, 7.4, 11, 8.6) + ")",
                     turn.box(19, 0, 20, 3), model);
  scenario.doors = {{{"south"}, {}, turn({10.2, 1.4}), turn({10.2, 2.6})},
                    {{"north"}, {}, turn({10.2, 7.4}), turn({10.2, 8.6})}};
  scenario.lines = {{{"south"}, turn({10.39, 0}), turn({10.39, 5})}, {{"north"}, turn({10.39, 5}), turn({10.39, 10})}};
  return scenario;
}

size_t count_in(const Simulation& simulation, const std::function<bool(Position)>& inside) {
  return std::ranges::count_if(simulation.people(), inside, &Person::position);
}

}  // namespace

TEST_CASE("with every door closed people wait and are counted, and once one opens they leave") {
  for_each_model([](const std::string& model) {
    for (const auto& [degrees, cell] : {std::pair{0.0, 0.125}, {33.0, 0.125}, {0.0, 0.5}}) {
      INFO(degrees, " degrees, cells of ", cell);
      const Turn turn{degrees};
      Scenario scenario = two_doors(turn, model);
      scenario.route_cell = cell;
      add_crowd(scenario, turn.box(0, 0, 9, 10), 120);
      scenario.doors[0].closes = scenario.doors[1].closes = {10};
      scenario.doors[1].opens = {40};
      Simulation simulation(scenario, kCpu);
      run_for(simulation, 11);
      const size_t shut_in = count_in(simulation, [&](Position p) { return Turn{-turn.degrees}(p).x < 10.2; });
      const Statistics waiting = run_for(simulation, 28);
      CHECK(shut_in > 40);
      CHECK(waiting.remaining == shut_in);
      CHECK(waiting.no_route == shut_in);
      CHECK(waiting.mean_speed < 0.1);
      const size_t through_south = simulation.crossings()[0].size();
      const Statistics end = run_for(simulation, 200);
      CHECK(end.arrived == 120);
      CHECK(simulation.crossings()[0].size() == through_south);
    }
  });
}

TEST_CASE("someone whose route or goal changes in a doorway gets out of it, and arrives") {
  for_each_model([](const std::string& model) {
    for (int centimetres = -40; centimetres <= 40; centimetres += 5) {
      CAPTURE(centimetres);
      Scenario scenario = two_doors({}, model);
      add_people(scenario, {{10.2 + 0.01 * centimetres, 1.7}, {10.2 + 0.01 * centimetres, 8}});
      Simulation simulation(scenario, kCpu);
      simulation.set_door("south", false);
      simulation.send({{2, {1, 9}, true}});
      const Statistics end = run_for(simulation, 30);
      CHECK(end.finished());
      CHECK(end.exits == std::vector<uint64_t>{1});
    }
  });
}

TEST_CASE("nobody stays inside obstacles that appear on them, and nobody walks in") {
  const auto depth = [](Position p) {
    return std::max(std::min({p.x - 3, 7 - p.x, p.y - 0.15, 7 - p.y}),
                    std::min({p.x - 3, 9 - p.x, p.y - 0.15, 4 - p.y}));
  };
  const auto blocked = [&](Position p) { return depth(p) > 0; };
  for_each_model([&](const std::string& model) {
    for (const bool way_out : {true, false}) {
      CAPTURE(way_out);
      Scenario scenario = two_doors({}, model);
      scenario.doors[0].open = scenario.doors[1].open = way_out;
      add_crowd(scenario, rectangle(0, 0, 10, 10), 150).premovement = {Distribution::Kind::kUniform, 0, 0, 0, 30};
      Simulation simulation(scenario, kCpu);
      simulation.add_obstacle("stand", rectangle(3, 0.15, 7, 7));
      simulation.add_obstacle("annexe", rectangle(7, 0.15, 9, 4));
      CHECK(count_in(simulation, blocked) > 30);
      std::set<uint32_t> been_out;
      bool entered = false;
      const Statistics end = run_for(simulation, 150, [&] {
        for (const Person& person : simulation.people()) {
          if (depth(person.position) < -0.01) been_out.insert(person.id);
          entered = entered || (blocked(person.position) && been_out.contains(person.id));
        }
      });
      CHECK_FALSE(entered);
      CHECK(count_in(simulation, blocked) == 0);
      CHECK(end.arrived == (way_out ? 150 : 0));
      CHECK(end.no_route == end.remaining);
    }
  });
}

TEST_CASE("a door limits flow, from a set time and by command") {
  for_each_model([](const std::string& model) {
    Scenario scenario = two_doors({20}, model);
    scenario.doors[1].open = false;
    scenario.doors[0].max_flow = {{0, 0.8}, {40, 0.3}};
    add_crowd(scenario, Turn{20}.box(4, 0, 10, 10), 150);
    Simulation simulation(scenario, kCpu);
    const auto passed_in = [&](double seconds) {
      const size_t before = simulation.crossings()[0].size();
      run_for(simulation, seconds);
      return static_cast<double>(simulation.crossings()[0].size() - before);
    };
    passed_in(10);
    CHECK(std::abs(passed_in(30) - 24) <= 2);
    CHECK(std::abs(passed_in(40) - 12) <= 2);
    simulation.limit_flow("south", HUGE_VAL);
    CHECK(passed_in(20) > 22);
    CHECK(run_for(simulation, 200).finished());
  });
}

TEST_CASE("people walk round a queue at a slow door to a free one") {
  Scenario scenario = two_doors();
  add_crowd(scenario, rectangle(0, 0, 10, 5), 100);
  Simulation simulation(scenario, kCpu);
  simulation.limit_flow("south", 0.2);
  CHECK(run_for(simulation, 300).finished());
  CHECK(simulation.crossings()[1].size() > 60);
}

TEST_CASE("nobody is placed in an obstacle, and reset restores the doors") {
  Scenario scenario =
      from_toml("[world]\nwalkable = '" + rectangle(0, 0, 10, 10) + "'\n[[exit]]\nname = 'out'\narea = '" +
                rectangle(9, 0, 10, 10) + "'\n[[obstacle]]\nname = 'wall'\nvanishes = 5\narea = '" +
                rectangle(3, 0, 6, 10) + "'");
  add_crowd(scenario, rectangle(0, 0, 6, 10), 60);
  Simulation simulation(scenario, kCpu);
  for (int round = 0; round < 2; ++round, simulation.reset()) {
    CHECK(count_in(simulation, [](Position p) { return p.x < 2.83; }) == 60);
    CHECK(run_for(simulation, 4).no_route == 60);
    CHECK(run_for(simulation, 30).finished());
  }
}

TEST_CASE("waiting for a door that is due, and a long detour, are no stall, but being shut in is") {
  const auto stalls = [](const Scenario& scenario) { return Simulation(scenario, kCpu).run() == Ending::kStalled; };
  Scenario scenario = two_doors();
  add_people(scenario, {{9, 2}}).speed = Distribution::constant(0.05);
  scenario.doors[0].open = scenario.doors[1].open = false;
  CHECK(stalls(scenario));
  scenario.doors[1].opens = {200};
  CHECK_FALSE(stalls(scenario));
}

TEST_CASE("mistakes about doors are named") {
  Scenario scenario = two_doors();
  Simulation simulation(scenario, kCpu);
  check_mentions(refusal([&] { simulation.set_door("suoth", true); }), {"did you mean 'south'"});
  check_mentions(refusal([&] { simulation.limit_flow("south", 0); }), {"max_flow"});
  check_mentions(refusal([&] { simulation.add_obstacle("north", rectangle(1, 1, 2, 2)); }), {"duplicate", "'north'"});
  check_mentions(refusal([&] { simulation.add_obstacle("far", rectangle(50, 1, 52, 2)); }), {"'far'", "outside"});
  scenario.doors[0].opens = scenario.doors[0].closes = {3};
  check_mentions(refusal(scenario), {"'south'", "both opens and closes"});
}

}  // namespace crowdsim::test
