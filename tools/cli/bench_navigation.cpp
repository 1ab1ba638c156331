#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "engine/runtime/navigation_bench.h"
#include "tools/cli/commands.h"
#include "tools/cli/inputs.h"
#include "tools/cli/output.h"

namespace crowdsim::cli {

Status bench_navigation(const Setup& setup, const BenchOptions& options) {
  require_output({options.json, options.overwrite}, "", {setup.scenario, setup.scenario + ".scen"});
  if (setup.scenario.empty())
    fmt::print("SKIPPED the field and the long paths: name a .map file that has its .map.scen beside it\n");
  const std::vector<engine::NavigationWork> works = engine::navigation_works(
      setup.scenario, setup.overrides.agents.value_or(1'000'000), options.warmup, options.steps);

  Compute cpu = setup.compute;
  cpu.backend = Compute::Backend::kCpu;
  const bool gpu = uses_gpu(setup.compute);
  nlohmann::ordered_json result{{"format", kJsonFormat}, {"version", CROWDSIM_VERSION}, {"cpu", describe_cpu(cpu)}};
  if (gpu) result["gpu"] = list_gpus().at(0).name;
  fmt::print("CPU: {}\nGPU: {}\n{:<48} {:>10} {:>10}\n", describe_cpu(cpu), result.value("gpu", "none"), "ms", "CPU",
             "GPU");
  Status status = kDone;
  for (const engine::NavigationWork& work : works) {
    const engine::Timing on_cpu = work.run(cpu);
    result["work"][work.name]["cpu_ms"] = on_cpu.ms;
    fmt::print("{:<48} {:>10.2f}", work.name, on_cpu.ms);
    if (gpu) {
      const engine::Timing on_gpu = work.run(setup.compute);
      result["work"][work.name].update({{"gpu_ms", on_gpu.ms}, {"same", on_gpu.hash == on_cpu.hash}});
      fmt::print(" {:>10.2f}  {}", on_gpu.ms, on_gpu.hash == on_cpu.hash ? "same result" : "DIFFERENT RESULTS");
      if (on_gpu.hash != on_cpu.hash) status = kFailedCheck;
    }
    fmt::print("\n");
    std::fflush(stdout);
  }
  if (!options.json.empty()) save_json(options.json, result);
  return status;
}

}  // namespace crowdsim::cli
