#include <algorithm>

#include "sim/api/internal.h"
#include "sim/cpu/cpu_device.h"
#include "sim/step/spawn.h"
#include "sim/world/world.h"
#include "tests/support.h"

namespace crowdsim::test {
namespace {

Scenario field_with(const std::string& keys) {
  return from_toml(R"toml([world]
walkable = "POLYGON ((0 0, 100 0, 100 100, 0 100, 0 0))"
route_cell = 1
[[exit]]
name = "east"
area = "POLYGON ((98 0, 100 0, 100 100, 98 100, 98 0))"
[[crowd]]
area = "POLYGON ((0 0, 90 0, 90 100, 0 100, 0 0))"
count = 10000
)toml" + keys);
}

struct Moments {
  double mean;
  double sd;
  double median;
};

Moments moments_of(std::vector<double> values) {
  double sum = 0;
  double squares = 0;
  for (const double value : values) {
    sum += value / static_cast<double>(values.size());
    squares += value * value / static_cast<double>(values.size());
  }
  std::ranges::sort(values);
  return {sum, std::sqrt(std::max(squares - sum * sum, 0.0)), values[values.size() / 2]};
}

}  // namespace

TEST_CASE("speed, radius and pre-movement follow each kind of distribution") {
  for (const auto& [text, expected] :
       std::vector<std::pair<std::string, Moments>>{{"0.25", {0.25, 0, 0.25}},
                                                    {"{ min = 0.15, max = 0.35 }", {0.25, 0.2 / std::sqrt(12), 0.25}},
                                                    {"{ mean = 0.25, sd = 0.03 }", {0.25, 0.03, 0.25}},
                                                    {"{ distribution = 'lognormal', mean = 0.22, sd = 0.05 }",
                                                     {0.22, 0.05, 0.22 / std::hypot(1, 0.05 / 0.22)}}}) {
    CAPTURE(text);
    std::string keys;
    for (const char* key : {"speed = ", "radius = ", "premovement = "}) keys.append(key).append(text) += '\n';
    Scenario scenario = field_with(keys);
    scenario.crowds[0].count = 8000;
    const Simulation simulation(scenario, kCpu);
    std::vector<std::vector<double>> drawn(3);
    for (const Person& person : simulation.people()) {
      drawn[0].push_back(person.desired_speed);
      drawn[1].push_back(person.radius);
      drawn[2].push_back(world_of(simulation).crowds[0].attributes.premovement(person.id - 1, {}));
    }
    for (const std::vector<double>& values : drawn) {
      const Moments found = moments_of(values);
      CHECK(std::abs(found.mean - expected.mean) < 0.002);
      CHECK(std::abs(found.sd - expected.sd) < 0.002);
      CHECK(std::abs(found.median - expected.median) < 0.003);
    }
  }
}

TEST_CASE("profiles mix by their weights, and a stated speed replaces theirs") {
  const std::vector<Person> mixed =
      Simulation(field_with("profile = { children = 1, reduced_mobility = 3 }"), kCpu).people();
  const auto is_child = [](const Person& person) { return person.radius < 0.2; };
  CHECK(std::abs(std::ranges::count_if(mixed, is_child) - 2500) < 130);
  CHECK(std::ranges::all_of(mixed,
                            [&](const Person& person) { return is_child(person) || person.desired_speed < 0.77; }));

  const Person child = Simulation(field_with("profile = 'children'\nspeed = 2"), kCpu).people()[0];
  CHECK(is_child(child));
  CHECK(child.desired_speed == 2);
  check_mentions(refusal([] { field_with("profile = 'elderley'"); }), {"test.toml:11:", "did you mean 'elderly'"});
  check_mentions(refusal(field_with("profile = { adults = 0 }")), {"above 0"});
}

TEST_CASE("people stand through their pre-movement time, however long, and that is no stall") {
  for_each_model([](const std::string& model) {
    Scenario scenario = plan_with_exit(rectangle(0, 0, 10, 4), rectangle(9, 0, 10, 4), model);
    add_people(scenario, {{2, 2}}).premovement = Distribution::constant(180);
    Simulation simulation(scenario, kCpu);
    CHECK(simulation.run(180) == Ending::kUntil);
    CHECK(distance(simulation.people()[0].position, {2, 2}) < 0.01);
    simulation.step();
    CHECK(simulation.people()[0].velocity.x > 0.02);
    CHECK(run_for(simulation, 10).finished());
  });
}

TEST_CASE("a backlog enters in turn, and ten times as many take ten times the work") {
  const auto work_for = [](uint32_t people) {
    constexpr int32_t kMiddle = 20 << kFractionBits;
    std::vector<PendingSpawn> spawns(people);
    for (uint32_t id = 0; id < people; ++id) spawns[id] = {{kMiddle, kMiddle, 0, 90}, {id, 0, 0}, 1};
    std::vector<uint32_t> spawn_steps(people);
    CpuDevice memory(kScalar);
    const SpawnView view = spawn_view_of(spawns, spawn_steps.data(), memory);
    const NeighbourGrid grid = make_neighbour_grid({2 * kMiddle, 2 * kMiddle}, 2, 1, people, kLongestRange);
    const std::vector<uint32_t> starts(grid.cells + 1);
    StepCounters counters;
    uint64_t work = 0;
    const auto backwards = [&](uint32_t count, const auto& visit) {
      for (work += count; count > 0; --count) visit(count - 1);
    };
    // The plan is empty again in each step.
    for (counters.step = 1; counters.step <= people; ++counters.step) {
      view.admit_due(&counters, {grid, starts.data(), nullptr, 0, 0, 0}, backwards,
                     [&](uint32_t /*slot*/, const PendingSpawn& spawn) { CHECK(spawn.mind.id + 1 == counters.step); });
    }
    CHECK(counters.entered == people);
    CHECK(counters.deferred == people - 1);
    return static_cast<double>(work);
  };
  CHECK(work_for(1000) < 10.5 * work_for(100));
}

}  // namespace crowdsim::test
