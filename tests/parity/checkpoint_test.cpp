#include <unistd.h>

#include "crowdsim/output.h"
#include "sim/api/internal.h"
#include "tests/support.h"

namespace crowdsim::test {
namespace {

/// The run changes from one of `computes` to the next through a file.
void check_relay(const std::vector<Compute>& computes) {
  const std::filesystem::path file =
      std::filesystem::temp_directory_path() / ("checkpoint-" + std::to_string(getpid()));
  const Scenario scenario = load_scenario("tests/formats/1/scenario.toml");
  Simulation unbroken(scenario, kCpu);
  for (const Compute& compute : computes) {
    Simulation leg(scenario, compute);
    if (unbroken.statistics().step > 0) Checkpoint(file).restore(leg);
    leg.step(173);
    unbroken.step(173);
    CHECK(leg.state_hash() == unbroken.state_hash());
    CHECK(backend_of(leg).measure_sums() == backend_of(unbroken).measure_sums());
    CHECK(leg.count_series().size() == unbroken.count_series().size());
    Checkpoint::save(file, leg);
  }
  CHECK(unbroken.statistics().remaining > 0);
  std::filesystem::remove(file);
}

}  // namespace

TEST_CASE("a checkpoint carries a run between the CPU's paths") { check_relay({kCpu, kScalar, kCpu}); }

TEST_CASE("a checkpoint carries a run from CUDA to the CPU and back" * doctest::test_suite("gpu")) {
  if (have_gpu()) check_relay({kGpu, kCpu, kGpu});
}

}  // namespace crowdsim::test
