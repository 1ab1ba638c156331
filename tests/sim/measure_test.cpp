#include <unistd.h>

#include "crowdsim/output.h"
#include "sim/api/internal.h"
#include "sim/backend/backend.h"
#include "tests/support.h"

namespace crowdsim::test {
namespace {

/// It has more lines than the table takes, overlapping areas, an obstacle that comes and goes, and a backlog.
Scenario heavily_measured() {
  Scenario scenario = plan_with_exit(rectangle(0, 0, 12, 6), rectangle(11, 0, 12, 6));
  add_crowd(scenario, rectangle(0, 0, 5, 6), 60);
  add_crowd(scenario, rectangle(0, 0, 1, 1), 0).inflows = {{0, 1, 40}};
  for (int i = 0; i < 100; ++i) {
    const double x = 0.1 * i;
    scenario.lines.push_back({{}, {x, 0}, {10 - x, 6}});
    scenario.areas.push_back({{}, {rectangle(x, 0, x + 1, 4)}});
  }
  scenario.doors = {{.name = {"stall"}, .area = {rectangle(6, 0, 7.3, 2.6)}, .opens = {4.2}, .closes = {1.5}}};
  scenario.map = DensityMap{};
  return scenario;
}

/// Returns the crossings of `count` people, `gap` steps apart from `first` on, after those of `earlier`.
std::vector<Crossing> wave(uint32_t first, uint32_t count, uint32_t gap, std::vector<Crossing> earlier = {}) {
  for (uint32_t i = 0; i < count; ++i) earlier.push_back({0, first + i * gap});
  return earlier;
}

double flow_of(const std::vector<Crossing>& crossings) { return steady_flow(crossings).value_or(Flow{}).per_second; }

}  // namespace

TEST_CASE("idle time is no part of a steady flow, but the pauses of lanes that serve in step are") {
  CHECK(flow_of(wave(6000, 50, 20, wave(60, 50, 20))) == doctest::Approx(3));
  CHECK(flow_of(wave(90000, 1, 0, wave(60, 50, 600))) == doctest::Approx(0.1));
  std::vector<Crossing> lanes;
  std::vector<Crossing> trains;
  for (uint32_t i = 0; i < 50; ++i) {
    lanes = wave(600 * i, 4, 5, lanes);
    trains = wave(6000 * i, 20, 30, trains);
  }
  CHECK(flow_of(lanes) == doctest::Approx(0.4));
  CHECK(flow_of(trains) == doctest::Approx(2));
  CHECK_FALSE(steady_flow(wave(60, 1, 0)));
}

namespace {

/// Checks that a run on `compute`, and with `in_ensemble` one in an ensemble too, goes on as the scalar one does.
void check_heavily_measured(const Compute& compute, bool in_ensemble) {
  const Scenario scenario = heavily_measured();
  const std::filesystem::path file = std::filesystem::temp_directory_path() / ("measured-" + std::to_string(getpid()));
  Simulation unbroken(scenario, kScalar);
  unbroken.step(170);
  Checkpoint::save(file, unbroken);
  unbroken.step(230);
  REQUIRE(unbroken.statistics().to_enter > 0);
  REQUIRE(backend_of(unbroken).measure_sums().crossings.size() > 1000);
  const auto check = [&](Simulation resumed) {
    Checkpoint(file).restore(resumed);
    resumed.step(230);
    CHECK(resumed.state_hash() == unbroken.state_hash());
    CHECK(backend_of(resumed).measure_sums() == backend_of(unbroken).measure_sums());
    CHECK(resumed.area_mean(60, 1, 5).density == unbroken.area_mean(60, 1, 5).density);
  };
  check(Simulation(scenario, compute));
  if (in_ensemble) {
    Ensemble ensemble(1);
    check(Simulation(scenario, ensemble));
  }
  std::filesystem::remove(file);
}

}  // namespace

TEST_CASE("many instruments measure the same on the CPU's paths, and through a checkpoint") {
  check_heavily_measured(kCpu, false);
}

TEST_CASE("many instruments measure the same on CUDA" * doctest::test_suite("gpu")) {
  if (have_gpu()) check_heavily_measured(kGpu, true);
}

TEST_CASE("an obstacle that a caller adds, moves or removes changes the floor that densities are over") {
  Scenario scenario = plan_with_exit(rectangle(0, 0, 8, 4), rectangle(7, 0, 8, 4));
  add_people(scenario, {{0.5, 0.5}, {0.5, 1.5}}).speed = Distribution::constant(0);
  scenario.areas = {{{"a"}, {rectangle(0, 0, 4, 2)}}};
  Simulation simulation(scenario, kCpu);
  simulation.step(60);
  simulation.add_obstacle("box", rectangle(2, 0, 5, 3));
  simulation.step(60);
  simulation.move_obstacle("box", rectangle(3, 0, 5, 3));
  simulation.step(60);
  simulation.set_door("box", true);
  simulation.step(60);
  const std::vector<AreaSample> series = simulation.area_series().at(0);
  const std::vector<double> free{8, 4, 6, 8};
  for (size_t i = 0; i < free.size(); ++i) CHECK(series.at(i).density == doctest::Approx(2 / free[i]).epsilon(1e-4));
}

TEST_CASE("someone who crosses a line again and again is counted once, the first time") {
  for_each_model([](const std::string& model) {
    // The way leads east over the line, round a wall, and back west over it.
    Scenario scenario = plan_with_exit("POLYGON ((0 0, 8 0, 8 4, 0 4, 0 2.1, 6 2.1, 6 1.9, 0 1.9, 0 0))",
                                       rectangle(0, 2.1, 1, 4), model);
    add_people(scenario, {{1, 1}});
    scenario.lines = {{{"both"}, {4, -100}, {4, 100}}, {{"back"}, {4, 2}, {4, 4}}, {{"beside"}, {4, 3.9}, {4, 4}}};
    Simulation simulation(scenario, kCpu);
    REQUIRE(run_for(simulation, 30).finished());
    const auto lines = simulation.crossings();
    REQUIRE(lines[0].size() == 1);
    REQUIRE(lines[1].size() == 1);
    CHECK(lines[0][0].rightwards);
    CHECK_FALSE(lines[1][0].rightwards);
    CHECK(lines[0][0].step < lines[1][0].step);
    CHECK(lines[2].empty());
  });
}

TEST_CASE("someone who sways on a line is counted once") {
  Scenario scenario = plan_with_exit(rectangle(0, 0, 8, 4), rectangle(7, 0, 8, 4));
  add_people(scenario, {{3, 2}});
  SUBCASE("in the table") { scenario.lines.resize(1, {{}, {4, 0}, {4, 4}}); }
  SUBCASE("in the log") { scenario.lines.resize(kMostLinesInTable + 1, {{}, {4, 0}, {4, 4}}); }
  Simulation simulation(scenario, kCpu);
  for (const double x : {5, 3, 5, 3}) {
    simulation.send({{1, {x, 2}}});
    run_for(simulation, 5);
    REQUIRE((simulation.people()[0].position.x > 4) == (x > 4));
  }
  CHECK(simulation.crossings()[0].size() == 1);
}

TEST_CASE("the map holds mean, peak and time above the threshold") {
  Scenario scenario = plan_with_exit(rectangle(0, 0, 9.75, 2), rectangle(4, 0, 5, 2));
  scenario.map = {1, 1.5};
  Crowd& crowd = add_people(scenario, {{1.25, 0.25}, {1.75, 0.75}, {9.3, 1.5}});
  crowd.speed = Distribution::constant(0);
  crowd.people[1].enters = 6;
  Simulation simulation(scenario, kCpu);
  run_for(simulation, 10);
  const std::vector<DensityCell> map = simulation.density_map();
  REQUIRE(map.size() == 20);
  CHECK(distance(map[1].centre, {1.5, 0.5}) == 0);
  CHECK(map[1].mean_density == doctest::Approx(1.4));
  CHECK(map[1].peak_density == doctest::Approx(2));
  CHECK(map[1].seconds_crowded == 4);
  CHECK(map[19].mean_density == doctest::Approx(1 / 0.75));
  CHECK(map[0].peak_density == 0);
  std::string levels;
  for (const double density : {0.3, 0.32, 0.44, 0.72, 1.08, 2.16}) levels += level_of_service(density);
  CHECK(levels == "ABCDEF");
}

TEST_CASE("measuring changes no result, and readings survive a change of the crowd") {
  Scenario scenario = load_scenario("hall");
  Simulation measured(scenario, kCpu);
  scenario.lines.clear();
  scenario.areas.clear();
  scenario.map.reset();
  Simulation plain(scenario, kCpu);
  measured.step(600);
  plain.step(600);
  CHECK(measured.state_hash() == plain.state_hash());
  const size_t crossed = measured.crossings().at(0).size();
  CHECK(crossed > 0);
  measured.set_population(3000);
  CHECK(measured.crossings()[0].size() == crossed);
  measured.reset();
  CHECK(measured.crossings()[0].empty());
}

TEST_CASE("an instrument that can measure nothing is refused by name") {
  Scenario scenario =
      plan_with_exit("POLYGON ((0 0, 9 0, 9 9, 0 9, 0 0), (3 3, 6 3, 6 6, 3 6, 3 3))", rectangle(8, 0, 9, 9));
  for (const Line& line : {Line{{"gate", "f:2"}, {4, 4}, {5, 5}},
                           {{"gate", "f:2"}, {40, 0}, {40, 9}},
                           {{"gate", "f:2"}, {1, 1}, {1, 1}}}) {
    scenario.lines = {line};
    check_mentions(refusal(scenario), {"f:2", "line 'gate'"});
  }
  scenario.lines.clear();
  scenario.areas = {{{"foyer"}, {rectangle(4, 4, 5, 5), "f:5"}}};
  check_mentions(refusal(scenario), {"f:5", "area 'foyer'", "outside"});
}

}  // namespace crowdsim::test
