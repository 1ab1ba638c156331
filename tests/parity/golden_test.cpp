// These hashes were seen on a GPU too, which ties a machine without one to its results. A change to a law changes them:
// take the new ones from the CPU, and confirm them with the suites "gpu" and "gpu-data".
#include <fmt/format.h>

#include <array>

#include "tests/support.h"

namespace crowdsim::test {
namespace {

struct Golden {
  const char* scene;
  const char* model;
  std::string_view hash;  ///< After 1,000 steps.
};

constexpr std::array kBuiltIn{
    Golden{"city", "calibrated", "9fc6676498ed52a5"},
    Golden{"hall", "calibrated", "bbbc5d151f95ab5e"},
    Golden{"city", "classic", "b14db7e09fe251c6"},
    Golden{"hall", "classic", "75f57311bad4f84a"},
};
constexpr std::array kRealPlans{
    Golden{"university.toml", "calibrated", "8011254c3de27075"},
    Golden{"district.toml", "calibrated", "6fa40d80fa4a26b1"},
    Golden{"university.toml", "classic", "584aea050f5a526f"},
    Golden{"district.toml", "classic", "fc9faf8e91cbe318"},
};

void check_golden(const auto& all, const std::filesystem::path& folder, const std::vector<Compute>& computes) {
  for (const Golden& golden : all) {
    const Scenario scenario = load_scenario(folder / golden.scene, {.seed = {}, .agents = {}, .model = golden.model});
    for (const Compute& compute : computes) {
      Simulation simulation(scenario, compute);
      simulation.step(1000);
      INFO(scenario.name, ", ", scenario.model.name.value, ", lanes ", compute.max_lanes);
      CHECK(fmt::format("{:016x}", simulation.state_hash()) == std::string(golden.hash));
    }
  }
}

constexpr Compute kScalarThreads{Compute::Device::kCpu, 0, 1};

}  // namespace

TEST_CASE("golden hashes of built-in scenes on the CPU" * doctest::test_suite("parity")) {
  check_golden(kBuiltIn, "", {kScalarThreads, kCpu});
}

TEST_CASE("golden hashes of real plans on the CPU" * doctest::test_suite("data")) {
  if (have_data()) check_golden(kRealPlans, data_folder() / "scenarios", {kScalarThreads, kCpu});
}

TEST_CASE("golden hashes of built-in scenes on CUDA" * doctest::test_suite("gpu")) {
  if (have_gpu()) check_golden(kBuiltIn, "", {kGpu});
}

TEST_CASE("golden hashes of real plans on CUDA" * doctest::test_suite("gpu-data")) {
  if (have_gpu() && have_data()) check_golden(kRealPlans, data_folder() / "scenarios", {kGpu});
}

}  // namespace crowdsim::test
