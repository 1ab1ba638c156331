#include "tools/cli/output.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "crowdsim/output.h"
#include "sim/core/text.h"
#include "sim/import/json.h"
#include "sim/io/files.h"

namespace crowdsim::cli {

void print_warnings(const std::vector<std::string>& warnings) {
  for (const std::string& warning : warnings) fmt::print(stderr, "warning: {}\n", warning);
}

const char* backend_name(const Simulation& simulation) { return simulation.gpu() < 0 ? "cpu" : "cuda"; }

void announce(const Simulation& simulation, const Compute& asked) {
  const bool fell_back = asked.backend == Compute::Backend::kAuto && simulation.gpu() < 0;
  fmt::print(stderr, "backend: {} ({}){}\n", backend_name(simulation), simulation.device_name(),
             fell_back ? ", because " + why_no_gpu() : "");
  print_warnings(simulation.warnings());
}

void print_times(const char* label, const engine::TimingSummary& spread) {
  fmt::print("{:<6} mean {:.4f}  p50 {:.4f}  p99 {:.4f}  max {:.4f} ms\n", label, spread.mean, spread.p50, spread.p99,
             spread.max);
}

void print_stages(const std::vector<StageTime>& stages) {
  for (const StageTime& stage : stages) fmt::print("  {:<18} {:9.4f} ms\n", stage.name, stage.ms);
}

nlohmann::ordered_json describe_run(const Simulation& simulation) {
  return {{"format", kJsonFormat},
          {"version", CROWDSIM_VERSION},
          {"law_version", kLawVersion},
          {"scenario", simulation.layout().name},
          {"model", simulation.model().name.value},
          {"seed", simulation.layout().seed},
          {"backend", backend_name(simulation)},
          {"device", simulation.device_name()},
          {"state_hash", hash_text(simulation.state_hash())}};
}

void save_json(const std::filesystem::path& file, const nlohmann::ordered_json& content) {
  // A file's name need not be UTF-8.
  write_whole(file, content.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + "\n");
}

nlohmann::ordered_json load_json(const std::filesystem::path& file) {
  const std::string text = read_text(file);
  try {
    const nlohmann::json content = parse_json(text);  // This applies the limit on nesting.
    if (const double format = JsonValue(&content)["format"].number(); format != kJsonFormat)
      throw InputError(fmt::format("this crowdsim reads results of format {}, not {}", kJsonFormat, format));
  } catch (const InputError& error) {
    throw InputError(file.string(), error.what());
  }
  return nlohmann::ordered_json::parse(text);
}

}  // namespace crowdsim::cli
