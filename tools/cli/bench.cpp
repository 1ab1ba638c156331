#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "engine/runtime/offscreen_view.h"
#include "render/screenshot.h"
#include "sim/core/stopwatch.h"
#include "sim/core/text.h"
#include "sim/io/files.h"
#include "tools/cli/commands.h"
#include "tools/cli/inputs.h"
#include "tools/cli/output.h"

namespace crowdsim::cli {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kProfiledSteps = 20;

Json to_json(const engine::TimingSummary& spread) {
  return {{"mean", spread.mean}, {"p50", spread.p50}, {"p99", spread.p99}, {"max", spread.max}};
}

Json read_baseline(const std::string& file) {
  try {
    Json baseline = Json::parse(read_text(file));
    if (!(baseline.at("frame_ms").at("p50").get<double>() > 0)) throw InputError(file, "frame_ms.p50 must be above 0");
    return baseline;
  } catch (const Json::exception& error) {
    throw InputError(file, std::string("this is not a result of --bench --json: ") + error.what());
  }
}

void require_same_work(const Json& baseline, const Json& now, const std::string& file) {
  for (const char* key : {"agents", "model", "backend", "render"}) {
    if (!baseline.contains(key) || baseline[key] == now[key]) continue;
    throw InputError(
        file, fmt::format("the baseline has {} = {}, and this run {}", key, baseline[key].dump(), now[key].dump()));
  }
  for (const char* key : {"scenario", "device"}) {
    if (baseline.contains(key) && baseline[key] != now[key])
      fmt::print(stderr, "warning: the baseline's {} was {}\n", key, baseline[key].dump());
  }
}

Status compare(const Json& baseline, double frame_ms, double tolerance) {
  const double before = baseline["frame_ms"]["p50"];
  const double change = 100 * (frame_ms / before - 1);
  fmt::print("{}: median frame {:.4f} ms against the baseline's {:.4f} ms ({:+.1f} %, tolerance {} %)\n",
             change > tolerance ? "REGRESSION" : "ok", frame_ms, before, change, tolerance);
  return change > tolerance ? kFailedCheck : kDone;
}

}  // namespace

Status bench(const Setup& setup, const BenchOptions& options, const engine::AppOptions& drawing) {
  if (!drawing.screenshot.empty() && !options.render) throw InputError("--screenshot needs --render");
  for (const std::string& file : {options.json, drawing.screenshot})
    require_output({file, options.overwrite}, setup.scenario, {options.baseline});
  const Json baseline = options.baseline.empty() ? Json::object() : read_baseline(options.baseline);
  Simulation simulation = setup.load();
  announce(simulation, setup.compute);
  const uint64_t agents = simulation.layout().people;
  Json result = describe_run(simulation);
  result.update({{"agents", agents}, {"render", options.render}, {"warmup", options.warmup}, {"steps", options.steps}});
  require_same_work(baseline, result, options.baseline);
  const auto picture = options.render ? std::make_unique<engine::OffscreenView>(simulation, drawing.view) : nullptr;

  std::vector<double> step_times;
  std::vector<double> frame_times;
  for (int step = -options.warmup; step < options.steps; ++step) {
    const Stopwatch frame;
    const double step_ms = simulation.timed_step();
    if (picture) picture->draw({seconds_at(step + options.warmup)});
    if (step < 0) continue;
    frame_times.push_back(frame.ms());
    step_times.push_back(step_ms);
  }
  const engine::TimingSummary step_ms = engine::summarise_times(step_times);
  const engine::TimingSummary frame_ms = engine::summarise_times(frame_times);
  const Statistics end = simulation.statistics();
  if (end.finished())
    fmt::print(stderr, "warning: the plan was empty after {} steps; later ones did no work\n", end.step);
  const double bytes =
      static_cast<double>(simulation.device_bytes()) / static_cast<double>(std::max<uint64_t>(agents, 1));
  const std::string hash = hash_text(simulation.state_hash());
  if (!drawing.screenshot.empty()) render::save_screenshot(drawing.screenshot, drawing.view.size);

  // Timers round the stages slow a step, so they get steps of their own.
  engine::Profiler profiler(kProfiledSteps);
  for (int step = 0; step < std::min(kProfiledSteps, options.steps); ++step) {
    profiler.add_stages(simulation.profiled_step());
    if (picture) profiler.add_stages(picture->draw({seconds_at(options.warmup + options.steps + step)}));
    profiler.add_frame(0);
  }

  fmt::print("{}: {}, model {}, on {}\n", simulation.layout().name, count_of_people(agents),
             simulation.model().name.value, simulation.device_name());
  if (picture) fmt::print("drawn by {}\n", picture->drawn_by());
  print_times("step", step_ms);
  print_times("frame", frame_ms);
  print_stages(profiler.stages());
  fmt::print("{:.1f} bytes a person; mean forward speed {:.4f} m/s; state hash {}\n", bytes, end.mean_forward_speed,
             hash);

  result.update({{"state_hash", hash},
                 {"step_ms", to_json(step_ms)},
                 {"frame_ms", to_json(frame_ms)},
                 {"bytes_per_agent", bytes},
                 {"mean_forward_speed", end.mean_forward_speed}});
  if (picture) result["drawn_by"] = picture->drawn_by();
  for (const StageTime& stage : profiler.stages()) result["stages"][stage.name] = stage.ms;
  if (!options.json.empty()) save_json(options.json, result);
  return baseline.empty() ? kDone : compare(baseline, frame_ms.p50, options.tolerance);
}

}  // namespace crowdsim::cli
