#include "sim/core/wkt_writer.h"
#include "tests/support.h"

namespace crowdsim::test {
namespace {

/// This is a way to draw an exit in the east wall of a room of 10 x 10 m, whose corner is at (0, 5).
struct Drawing {
  const char* name;
  std::vector<std::array<double, 4>> more_floor;
  std::array<double, 4> exit;
};

const std::vector<Drawing>& doors_of_1_m() {
  static const std::vector<Drawing> all{
      {"a strip on the wall", {}, {-0.05, -0.5, 0, 0.5}},
      {"a deep one", {}, {-2, -0.5, 0, 0.5}},
      {"across the wall", {}, {-0.4, -0.5, 0.4, 0.5}},
      {"just short of the wall", {}, {-1, -0.5, -0.1, 0.5}},
      {"filling an opening", {{0, -0.5, 0.3, 0.5}}, {0, -0.5, 0.3, 0.5}},
      {"at the end of an opening", {{0, -0.5, 0.5, 0.5}}, {0.4, -0.5, 0.5, 0.5}},
      {"narrower than its opening", {{0, -0.5, 0.5, 0.5}}, {0.1, -0.4, 0.4, 0.4}},
      {"over an opening and its wall", {{0, -0.5, 0.3, 0.5}}, {-0.5, -1, 0.5, 1}},
      {"in an opening with floor beyond", {{0, -0.5, 0.3, 0.5}, {0.3, -5, 4, 5}}, {0, -0.5, 0.3, 0.5}},
      {"over an opening with floor beyond", {{0, -0.5, 0.3, 0.5}, {0.3, -5, 4, 5}}, {-0.3, -0.8, 0.6, 0.8}},
      {"filling a lobby", {{0, -0.5, 0.3, 0.5}, {0.3, -2, 3, 2}}, {0.2, -2, 3, 2}},
  };
  return all;
}

Scenario room(const Drawing& drawing, Turn turn = {}, const std::string& model = "") {
  const auto box = [&](const std::array<double, 4>& b) { return turn.box(b[0], b[1], b[2], b[3]); };
  std::string floor = "GEOMETRYCOLLECTION (" + box({-10, -5, 0, 5});
  // Each part reaches a little into the one before, or rounding could part them when they are turned.
  for (const auto& part : drawing.more_floor) floor += ", " + box({part[0] - 0.001, part[1], part[2], part[3]});
  Scenario scenario = plan_with_exit(floor + ")", box(drawing.exit), model);
  add_crowd(scenario, box({-9, -5, -2.5, 5}), 90);
  return scenario;
}

/// Returns the mean over three seeds of the steady flow out of the plan.
double flow_of(Scenario scenario) {
  double sum = 0;
  for (scenario.seed = 1; scenario.seed <= 3; ++scenario.seed) {
    Simulation simulation(scenario, kCpu);
    REQUIRE(run_for(simulation, 400).finished());
    std::vector<Crossing> arrivals;
    for (const Arrival& arrival : simulation.take_arrivals()) arrivals.push_back({arrival.id, arrival.step});
    sum += steady_flow(arrivals).value_or(Flow{}).per_second;
  }
  return sum / 3;
}

std::optional<double> width_of(const std::string& floor, const std::string& exit) {
  return Simulation(plan_with_exit(floor, exit), kCpu).layout().exits[0].width;
}

}  // namespace

TEST_CASE("an exit passes what a modelled door does, however it is drawn") {
  const double door = flow_of(room({"", {{0, -0.5, 0.5, 0.5}, {0.5, -5, 6, 5}}, {5, -5, 6, 5}}));
  for (const Drawing& drawing : doors_of_1_m()) {
    for (const double degrees : {0, 37}) {
      INFO(std::string(drawing.name), " at ", degrees, " degrees");
      const Scenario scenario = room(drawing, {degrees});
      CHECK(Simulation(scenario, kCpu).layout().exits[0].width.value_or(0) == doctest::Approx(1).epsilon(0.005));
      CHECK(std::abs(flow_of(scenario) / door - 1) < 0.12);
    }
  }
}

TEST_CASE("an exit's width follows from the walls that it lies against") {
  const std::string hall = rectangle(0, 0, 20, 10);
  const auto is = [](double width) { return doctest::Approx(width).epsilon(0.005); };
  CHECK(width_of(hall, rectangle(19, 0, 20, 10)).value_or(0) == is(10));
  CHECK(width_of(hall, rectangle(9, 0, 10, 10)).value_or(0) == is(10));
  CHECK(width_of(hall, rectangle(19, 0, 20, 3)).value_or(0) == is(3));
  CHECK(width_of(hall, rectangle(19.9, 5, 20, 5.1)).value_or(0) == is(0.5));
  CHECK(width_of(hall, "GEOMETRYCOLLECTION (" + rectangle(19, 4, 20, 5) + ", " + rectangle(5, 0, 7, 1) + ")")
            .value_or(0) == is(3));
  CHECK_FALSE(width_of(hall, rectangle(9, 4, 11, 6)));
  CHECK_FALSE(width_of(hall, "POLYGON ((10 0, 10.2 0, 14 4, 10 8, 6 4, 10 0))"));
  CHECK_FALSE(width_of(hall, hall));
}

TEST_CASE("nobody is seen beyond a wall, and the last arrival ends the run") {
  for_each_model([](const std::string& model) {
    Scenario scenario = room(doors_of_1_m()[0], {}, model);
    scenario.lines = {{{"threshold"}, {0, -0.5}, {0, 0.5}}};
    Simulation simulation(scenario, kCpu);
    double farthest = -HUGE_VAL;
    const Statistics end = run_for(simulation, 200, [&] {
      for (const Person& person : simulation.people()) farthest = std::max(farthest, person.position.x);
    });
    REQUIRE(end.finished());
    CHECK((farthest < 0 && farthest > -0.05));
    CHECK(simulation.crossings()[0].size() == 90);
    CHECK(simulation.take_arrivals().back().step == end.step);
    const uint64_t hash = simulation.state_hash();
    simulation.step(500);
    CHECK(simulation.statistics().step == end.step);
    CHECK(simulation.state_hash() == hash);
  });
}

TEST_CASE("those who are walking away from a doorway are part of a snapshot") {
  Simulation simulation(room(doors_of_1_m()[0]), kCpu);
  simulation.step(900);
  const Snapshot saved = simulation.save();
  simulation.step(300);
  const uint64_t hash = simulation.state_hash();
  simulation.set_compute(kScalar);
  simulation.restore(saved);
  simulation.step(300);
  CHECK(simulation.state_hash() == hash);
}

TEST_CASE("a door that is drawn on an exit shuts or limits it") {
  struct Way {
    Drawing drawing;
    double door;  ///< The door's line lies at this x.
  };
  const Drawing stub{"a stub", {{0, -0.5, 2, 0.5}}, {1, -0.5, 2, 0.5}};
  const std::vector<Drawing>& all = doors_of_1_m();
  for (const auto& way :
       {Way{all[0], 0}, {all[1], 0}, {all[1], -1}, {all[1], -2}, {stub, 1}, {stub, 1.5}, {stub, 2}, {all[8], 0.15}}) {
    const Turn turn{20};
    INFO(std::string(way.drawing.name), ", with its door at ", way.door);
    Scenario scenario = room(way.drawing, turn);
    scenario.doors = {{{"door"}, {}, turn({way.door, -0.5}), turn({way.door, 0.5})}};
    scenario.doors[0].max_flow = {{0, 0.5}};
    scenario.crowds[0].count = 30;
    // Where the door stands free, those who stray into it from the side use up some of its flow.
    const double flow = flow_of(scenario);
    CHECK((flow < 0.51 && flow > (way.door < 0 ? 0.4 : 0.49)));

    scenario.doors[0].max_flow = {};
    scenario.doors[0].closes = {6};
    scenario.exits.push_back({{"back"}, {turn.box(-10, 4, -9.9, 5)}});
    scenario.crowds[0].area = {turn.box(-4.5, -3, -2.5, 3)};
    Simulation simulation(scenario, kCpu);
    const uint64_t before = run_for(simulation, 8).exits[0];
    const Statistics end = run_for(simulation, 90);
    CHECK(before > 0);
    CHECK(end.finished());
    CHECK(end.exits[0] == before);
  }
}

TEST_CASE("a doorway is a wall to those who are bound elsewhere") {
  Scenario scenario = room(doors_of_1_m()[0]);
  scenario.crowds[0].direction = {1, 0};
  scenario.crowds[0].urgency = 1;
  Simulation simulation(scenario, kCpu);
  CHECK(run_for(simulation, 30).arrived == 0);
  for (const Person& person : simulation.people()) CHECK(person.position.x < -0.08);
}

TEST_CASE("nobody leaves through a wall that an exit reaches past") {
  Scenario scenario = plan_with_exit(rectangle(0, 0, 20, 10), rectangle(9.9, 1, 11, 3));
  scenario.walls = {{{10, 0}, {10, 9}, 0.1}};
  add_people(scenario, {{9, 2}}).speed = Distribution::constant(1);
  Simulation simulation(scenario, kCpu);
  const Statistics end = run_for(simulation, 30);
  CHECK(end.finished());
  CHECK(end.time() > 13);  // The way round the wall's end is longer than 13 m.
}

TEST_CASE("people get out by an exit that barely meets a curved wall or a corner") {
  std::vector<Position> ring(64);
  for (size_t i = 0; i < ring.size(); ++i) ring[i] = Turn{5.625 * static_cast<double>(i)}({6, 0});
  for (const auto& [floor, exit] : {std::pair{Turn{}.polygon({ring}), rectangle(5, -1.3, 8, -1.1)},
                                    {rectangle(-5, -5, 5, 5), rectangle(4.95, -7, 6, -4.95)}}) {
    Scenario scenario = plan_with_exit(floor, exit);
    add_crowd(scenario, rectangle(-2, -2, 2, 2), 12);
    Simulation simulation(scenario, kCpu);
    CHECK(run_for(simulation, 80).finished());
  }
}

TEST_CASE("people find a narrow exit among coarse route cells") {
  for (const double cell : {0.25, 0.5, 1.0, 2.0}) {
    CAPTURE(cell);
    Scenario scenario = room(doors_of_1_m()[0], {11});
    scenario.route_cell = cell;
    CHECK(flow_of(scenario) < 2.4);
  }
}

TEST_CASE("people leave by exits that are drawn round a corner, over a pillar, or by the corner of a tile") {
  Scenario round_corner =
      plan_with_exit("POLYGON ((0 10, 10 10, 10 -1, 2.5 -1, 2.5 0, 0 0, 0 10))", rectangle(0, -0.46, 2.55, 0.14));
  Scenario over_pillar =
      plan_with_exit("POLYGON ((0 0, 12 0, 12 10, 0 10, 0 0), (7.5 4, 8.85 4, 8.85 5.95, 7.5 5.95, 7.5 4))",
                     rectangle(7.95, 3.9, 10.05, 5.5));
  const Turn turn{60.2141};
  Scenario by_tile = plan_with_exit(turn.box(0, 0, 10, 10), turn.box(9.5, 5.57, 10.25, 8.67));
  for (Scenario* scenario : {&round_corner, &over_pillar, &by_tile}) {
    add_crowd(*scenario, (scenario == &by_tile ? turn : Turn{}).box(3, 3, 7, 7), 40);
    Simulation simulation(*scenario, kCpu);
    CHECK(run_for(simulation, 80).finished());
  }
}

}  // namespace crowdsim::test
