// These tests check what must always hold, on generated scenarios. CROWDSIM_SEEDS="FIRST LAST" chooses others than the
// usual few.
#include <unistd.h>

#include <numeric>
#include <sstream>

#include "crowdsim/output.h"
#include "tests/sim/generated_scenario.h"
#include "tests/sim/wall_watch.h"
#include "tests/support.h"

namespace crowdsim::test {
namespace {

constexpr Compute kOneThread{Compute::Backend::kCpu, 1};

void for_each_generated(uint64_t usual, const std::function<void(const Scenario&, const GeneratedScenario&)>& test) {
  uint64_t first = 1;
  uint64_t last = usual;
  if (const char* seeds = std::getenv("CROWDSIM_SEEDS")) std::istringstream(seeds) >> first >> last;
  for (uint64_t seed = first; seed <= last; ++seed) {
    const GeneratedScenario generated = generated_scenario(seed);
    INFO(generated.toml);
    CHECK_NOTHROW(test(scenario_from_text(generated.toml), generated));
  }
}

uint64_t sum_of(const std::vector<uint64_t>& counts) { return std::reduce(counts.begin(), counts.end()); }

/// This follows a run, and notes what only shows along the way.
struct RunWatch {
  static constexpr int kSteps = 3;

  int see(const Statistics& now) {
    walls_crossed += walls.crossings();
    counts_agree = counts_agree && now.arrived + now.remaining + now.to_enter == everyone &&
                   sum_of(now.exits) == now.arrived && (now.states.empty() || sum_of(now.states) == now.remaining);
    queued_for.resize(now.counters.size());
    for (size_t i = 0; i < now.counters.size(); ++i)
      queued_for[i] += now.counters[i].queuing > 0 ? seconds_at(kSteps) : 0;
    return kSteps;
  }

  WallWatch walls;
  uint64_t everyone;
  int walls_crossed = 0;
  bool counts_agree = true;
  std::vector<double> queued_for{};  ///< Someone waited at each counter for so many seconds.
};

void check_tables(const Simulation& simulation) {
  const Statistics end = simulation.statistics();
  std::vector<uint64_t> by_exit(end.exits.size());
  for (const TravelTime& time : simulation.travel_times()) {
    if (time.exit < by_exit.size() && time.entered <= time.started && time.started <= time.arrived)
      ++by_exit[time.exit];
  }
  CHECK(by_exit == end.exits);
  CHECK(simulation.count_series().back().exits == end.exits);
  // The partition's line is crossed by all who leave in the east.
  CHECK(simulation.crossings().front().size() >= end.exits.front());
}

/// While someone waits, the server works. The allowance is for forming the line, and for stepping up.
void check_service(const Statistics& end, const RunWatch& watch, const std::vector<double>& services) {
  for (size_t i = 0; i < services.size(); ++i) {
    const Service& counter = end.counters[i];
    CHECK(counter.queuing == 0);
    CHECK(counter.mean_service <= 1.25 * services[i] + (counter.served < 5 ? 3 : 0.25));
    CHECK(watch.queued_for[i] <= 1.25 * services[i] * static_cast<double>(counter.served) + 15);
  }
}

}  // namespace

TEST_CASE("in generated scenarios everyone leaves, counts agree, service keeps its rate and resuming is exact") {
  const std::filesystem::path file = std::filesystem::temp_directory_path() / ("generated-" + std::to_string(getpid()));
  for_each_generated(40, [&](const Scenario& scenario, const GeneratedScenario& generated) {
    Simulation simulation(scenario, kOneThread);
    RunWatch watch{WallWatch(simulation), simulation.layout().people};
    const auto run = [&](double until) {
      return simulation.run(until, [&](const auto& now) { return watch.see(now); });
    };
    const double pause = 2 + 0.35 * static_cast<double>(scenario.seed % 100);
    run(pause);
    Checkpoint::save(file, simulation);
    Simulation resumed(scenario, kOneThread);
    Checkpoint(file).restore(resumed);
    resumed.run(pause + 5);
    run(pause + 5);
    CHECK(resumed.state_hash() == simulation.state_hash());

    CHECK(run(1500) == Ending::kFinished);
    CHECK(watch.walls_crossed == 0);
    CHECK(watch.counts_agree);
    if (!simulation.statistics().finished()) return;
    check_tables(simulation);
    check_service(simulation.statistics(), watch, generated.services);
  });
  std::filesystem::remove(file);
}

TEST_CASE("generated scenarios give the CPU's bits on CUDA" * doctest::test_suite("gpu")) {
  if (!have_gpu()) return;
  for_each_generated(40, [](const Scenario& scenario, const GeneratedScenario& /*generated*/) {
    Simulation cpu(scenario, kOneThread);
    Simulation gpu(scenario, kGpu);
    for (Simulation* simulation : {&cpu, &gpu}) simulation->step(50 * kStepsPerSecond);
    CHECK(gpu.state_hash() == cpu.state_hash());
  });
}

}  // namespace crowdsim::test
