// Every back end must give the scalar reference's bits in every step.
#include <fmt/format.h>
#include <tbb/global_control.h>

#include "sim/api/internal.h"
#include "sim/backend/backend.h"
#include "sim/core/random.h"
#include "tests/support.h"

namespace crowdsim::test {
namespace {

/// Names the first person and field in which two runs differ. The result is empty if they are the same.
std::string difference(const Simulation& a, const Simulation& b) {
  const Statistics left = a.statistics();
  const Statistics right = b.statistics();
  if (a.state_hash() == b.state_hash()) {
    const bool same = left.exits == right.exits && left.to_enter == right.to_enter && left.no_route == right.no_route &&
                      left.states == right.states && left.mean_speed == right.mean_speed &&
                      left.mean_forward_speed == right.mean_forward_speed;
    if (backend_of(a).measure_sums() != backend_of(b).measure_sums()) return "the measurements";
    return same ? "" : "the statistics";
  }
  const std::vector<Person> ours = a.people();
  const std::vector<Person> theirs = b.people();
  for (size_t i = 0; i < std::min(ours.size(), theirs.size()); ++i) {
    if (ours[i].id != theirs[i].id) break;
    for (const auto& [name, field] :
         {std::pair{"position", &Person::position}, {"velocity", &Person::velocity}, {"heading", &Person::heading}}) {
      if (distance(ours[i].*field, theirs[i].*field) != 0) return fmt::format("the {} of person {}", name, ours[i].id);
    }
  }
  return "who has entered or arrived";
}

/// More enter at once than one GPU block handles, many on the same spots, and all soon arrive.
Scenario rush(const std::string& model) {
  Scenario scenario = plan_with_exit(rectangle(0, 0, 6, 40), rectangle(4, 0, 6, 40), model);
  Random random(1, Purpose::kScene, 0);
  Crowd& crowd = scenario.crowds.emplace_back();
  for (int i = 0; i < 1500; ++i)
    crowd.people.push_back({{random.uniform(1, 4), random.uniform(1, 39)}, i % 3 * 0.5 + 0.1});
  return scenario;
}

/// Sparse people beside a dense block overflow the GPU's lists, and the long plan wraps the grid.
Scenario lopsided(const std::string& model) {
  Scenario scenario = plan_with_exit(rectangle(0, 0, 300, 300), rectangle(299, 0, 300, 300), model);
  scenario.route_cell = 1;
  add_crowd(scenario, rectangle(0, 0, 200, 4), 4500).radius = Distribution::constant(0.15);
  add_crowd(scenario, rectangle(0, 4, 300, 300), 700).radius = {Distribution::Kind::kUniform, 0.3, 0, 0.1, 0.5};
  return scenario;
}

/// Two crowds walk against each other in a periodic corridor, and are measured on its boundary.
Scenario periodic_corridor(const std::string& model) {
  Scenario scenario;
  scenario.model.name.value = model;
  scenario.walkable.value = rectangle(0, 0, 20, 30);
  scenario.periodic = true;
  add_crowd(scenario, rectangle(0, 0, 20, 20), 900).direction = {1, 0.2};
  add_crowd(scenario, rectangle(0, 20, 20, 30), 400).direction = {-1, -0.2};
  scenario.lines = {{{"boundary"}, {0, 0}, {0, 30}}, {{"slant"}, {0, 0}, {20, 30}}};
  scenario.areas = {{{"left"}, {rectangle(0, 0, 3, 30)}}, {{"all"}, {rectangle(0, 0, 20, 30)}}};
  scenario.map = {0.5, 2};
  scenario.interval = 0.2;
  return scenario;
}

/// In a dense crowd that avoids jams and crosses zones, doors close on people, limit flow and cut off path followers.
Scenario changing(const std::string& model) {
  Scenario scenario = plan_with_exit("POLYGON ((0 0, 16 0, 16 12, 0 12, 0 0), (8 2, 9 2, 9 9, 8 9, 8 2))",
                                     rectangle(15, 0, 16, 12), model);
  scenario.doors = {{{"south"}, {}, {8.5, 0}, {8.5, 2}, {}, {1.6}, {0.3}, {{0, 0.5}}},
                    {{"north"}, {}, {8.5, 9}, {8.5, 12}, {}, {1.9}, {0.9}},
                    {{"stand"}, {rectangle(3, 3, 6, 7)}, {}, {}, {}, {}, {0.35}}};
  scenario.zones = {{{}, {rectangle(0, 8, 8, 12)}, 2, 0.6}, {{}, {rectangle(10, 0, 12, 5)}, 1, 1, Position{-1, 0.3}}};
  Crowd& own = add_people(scenario, {{8.1, 1}, {7, 10}, {4, 4}, {12, 6}});
  for (ListedPerson& person : own.people) person.destination = {16 - person.position.x + 1.5, person.position.y};
  add_crowd(scenario, rectangle(0, 0, 12, 12), 300).profiles = {{"adults", 3}, {"children", 1}};
  return scenario;
}

/// A crowd pushes out through two exits on a slanted wall, on one of which a door shuts, and past people who stand.
Scenario crush(const std::string& model) {
  const Turn turn{25};
  Scenario scenario = plan_with_exit(turn.box(0, 0, 8, 8), turn.box(7.9, 1, 8, 2), model);
  scenario.exits.push_back({{"wide"}, {turn.box(7, 4, 8, 7)}});
  scenario.doors = {{{"door"}, {}, turn({8, 4}), turn({8, 7}), {}, {1.6}, {1.1}, {{0, 3}}}};
  add_people(scenario, {turn({7, 2.5}), turn({6, 5})}).premovement = Distribution::constant(100);
  add_crowd(scenario, turn.box(2, 0, 8, 8), 270).urgency = 1;
  scenario.lines = {{{"threshold"}, turn({8, 1}), turn({8, 2})}};
  scenario.map = {0.5, 2};
  scenario.interval = 0.2;
  return scenario;
}

/// Every kind of behaviour occurs within seconds, on two floors with a slanted stair, an escalator, and doors at their
/// ends.
Scenario lively(const std::string& model) {
  Scenario scenario = from_toml(R"toml(
    floor = [{ name = "low", walkable = "POLYGON ((0 0, 16 0, 16 12, 0 12, 0 0))" },
             { name = "high", walkable = "POLYGON ((0 0, 16 0, 16 12, 0 12, 0 0))", elevation = 1 }]
    stair = [{ name = "stair", floors = ["low", "high"], from = [6, 2], to = [8, 3], width = 2 }]
    escalator = [{ name = "belt", floors = ["high", "low"], from = [8, 9], to = [6, 9], width = 1.2, speed = 1 }]
    door = [{ name = "top", floor = "high", from = [8.02, 8.4], to = [8.02, 9.6], closes = 0.5, opens = 1.4, max_flow = 1 }]
    exit = [{ name = "out", area = "POLYGON ((0 0, 1 0, 1 12, 0 12, 0 0))" }]
    line = [{ name = "foot", from = [6, 8], to = [6, 10] }]
    place = [{ name = "seats", floor = "high", area = "POLYGON ((9 0, 16 0, 16 6, 9 6, 9 0))", front = [16, 0] },
             { name = "lawn", area = "POLYGON ((9 0, 16 0, 16 12, 9 12, 9 0))" }]
    counter = [{ name = "a", at = [[3, 11], [4, 11]], queue = [[3, 10], [3, 7]], service = { min = 0.2, max = 1 } }]
    gate = [{ name = "b", from = [3, 4], to = [3, 3], service = 0.3 }]
    event = [{ name = "bell", at = 1, lasts = 0.3 }]
    hazard = [{ name = "smoke", floor = "high", at = [9, 9], starts = 0.3, speed = 2, build_up = 0.5 }]
    alarm = { sight = 2, passes = 0.6, delay = { min = 0, max = 1 } }
    crowd = [{ area = "POLYGON ((1 0, 16 0, 16 12, 1 12, 1 0))", count = 200, state = "start", groups = { min = 1, max = 3 } },
             { area = "POLYGON ((5 0, 16 0, 16 12, 5 12, 5 0))", floor = "high", count = 100, state = "start", profile = { adults = 1, children = 1 } },
             { area = "POLYGON ((3 0, 11 0, 11 12, 3 12, 3 0))", floor = "high", count = 60, premovement = { min = 0, max = 2 } }]
    source = [{ area = "POLYGON ((2 5, 5 5, 5 8, 2 8, 2 5))", rate = 20, until = 3, state = "queue" }]
    state = [
      { name = "start", wait = true, next = { after = { min = 0, max = 0.4 }, to = ["sit", "queue", "flock", "follow", "wander"] } },
      { name = "sit", go = ["seats", "lawn"], choose = "least_busy", next = { arrival = true, to = "start" } },
      { name = "queue", queue = ["a", "b"], next = [{ arrival = true, to = "start" }, { chance = 0.2, to = "start" }] },
      { name = "flock", flock = true, next = { denser_than = 2, to = "shy" } },
      { name = "follow", follow = "sit", next = { event = "bell", sees = "seats", to = "start" } },
      { name = "wander", wander = "lawn", next = { neighbours = "flock", at_least = 3, delay = 0.3, to = "flock" } },
      { name = "shy", flee_from = "follow", range = 2, next = { arrival = true, to = "start" } }])toml");
  scenario.model.name.value = model;
  return scenario;
}

void check_lockstep(const std::vector<Compute>& others) {
  for_each_model([&](const std::string& model) {
    const Overrides small{.seed = 3, .agents = 1501, .model = model};
    const std::vector<Scenario> scenes{load_scenario("plaza", small),
                                       load_scenario("hall", small),
                                       load_scenario("city", small),
                                       rush(model),
                                       lopsided(model),
                                       periodic_corridor(model),
                                       changing(model),
                                       crush(model),
                                       lively(model)};
    for (size_t scene = 0; scene < scenes.size(); ++scene) {
      Simulation reference(scenes[scene], kScalar);
      std::vector<Simulation> rivals;
      rivals.reserve(others.size());
      for (const Compute& compute : others) rivals.emplace_back(scenes[scene], compute);
      std::string first;
      for (int step = 1; step <= 150 && first.empty(); ++step) {
        reference.step();
        for (size_t i = 0; i < rivals.size(); ++i) {
          rivals[i].step();
          const std::string what = difference(reference, rivals[i]);
          if (!what.empty()) first = fmt::format("scene {}, back end {}, step {}: {}", scene, i, step, what);
        }
      }
      CHECK(first == "");
    }
  });
}

/// Does what the window's controls do, with the state moved to `other` and back, and returns the final hash.
uint64_t hash_after_commands(const Compute& other) {
  Simulation simulation(load_scenario("hall"), kCpu);
  simulation.step(20);
  simulation.set_compute(other);
  simulation.timed_step();
  simulation.profiled_step();
  for (const uint64_t people : {300, 2500}) {
    simulation.set_population(people);
    simulation.step(20);
  }
  for (const auto& [name, value] : {std::pair{"relaxation", 0.3}, {"range", 3.0}}) {
    simulation.set_parameter(name, value);
    simulation.step(20);
  }
  simulation.add_obstacle("barrier", rectangle(25, 5, 27, 20));
  simulation.limit_flow("barrier", 1);
  simulation.send({{3, {40, 3}}, {2000, {2, 2}, true}});
  simulation.step(40);
  simulation.set_door("barrier", true);
  simulation.step(3);
  simulation.set_compute(kCpu);
  simulation.step(20);
  return simulation.state_hash();
}

/// A back end that takes over at any step, also in the middle of a job on the routes, goes on as the first would have.
void check_handover(const Compute& other) {
  for (const Scenario& scene : {changing(""), lively("")}) {
    Simulation unbroken(scene, kCpu);
    Simulation moved(scene, kCpu);
    unbroken.step(80 * 7);
    for (int i = 0; i < 80; ++i) {
      moved.set_compute(i % 2 == 0 ? other : kCpu);
      moved.step(7);
    }
    CHECK(difference(unbroken, moved) == "");
  }
}

}  // namespace

TEST_CASE("SIMD and threads keep step with the scalar reference") {
  const tbb::global_control more_than_the_cores(tbb::global_control::max_allowed_parallelism, 5);
  using enum Compute::Simd;
  const auto cpu = [](int threads, Compute::Simd simd) { return Compute{Compute::Backend::kCpu, threads, simd}; };
  check_lockstep({cpu(1, kAvx2), cpu(1, kAuto), cpu(2, kAuto), cpu(5, kAvx2), cpu(3, kOff)});
  CHECK(hash_after_commands(kScalar) == hash_after_commands(kCpu));
  check_handover(kScalar);

  // Only a large crowd is sorted in parallel.
  Simulation alone(plaza(120'000, 1), cpu(1, kAuto));
  Simulation threaded(plaza(120'000, 1), cpu(5, kAuto));
  alone.step(10);
  threaded.step(10);
  CHECK(difference(alone, threaded) == "");
}

TEST_CASE("CUDA keeps step with the scalar reference" * doctest::test_suite("gpu")) {
  if (!have_gpu()) return;
  check_lockstep({kGpu});
  CHECK(hash_after_commands(kGpu) == hash_after_commands(kCpu));
  check_handover(kGpu);
}

}  // namespace crowdsim::test
