#include "tools/cli/resume.h"

#include <fmt/format.h>

#include "sim/api/internal.h"
#include "sim/core/text.h"
#include "sim/import/import.h"
#include "sim/input/toml_file.h"
#include "sim/io/archive.h"
#include "sim/scenes/scenes.h"
#include "sim/world/world.h"

namespace crowdsim::cli {
namespace {

constexpr double kUsualFramesPerSecond = 10;

std::string origin_of(const std::string& scenario) {
  if (is_built_in(scenario)) return scenario;
  if (!plan_format_of(scenario)) return "";
  return fmt::format("plan {:08x}",
                     checksum_of(start_of(scenario, std::min<uint64_t>(size_of(scenario), kLargestPlanFile))));
}

Start fresh_start(const Setup& setup) {
  const ScenarioSource source = scenario_source(setup.scenario, setup.overrides);
  Start start{Simulation(scenario_from(source, setup.scenario, setup.overrides), setup.compute), {}};
  Checkpoint& made = start.checkpoint;
  made.origin = origin_of(setup.scenario);
  made.text = source.text;
  made.overrides = setup.overrides;
  made.world = fingerprint_of(world_of(start.simulation));
  made.frames_per_second = kUsualFramesPerSecond;
  return start;
}

/// Flags need not be given again, but must not differ.
void require_same(const Overrides& given, const Simulation& simulation, const Overrides& stored,
                  const std::string& file) {
  const auto refuse = [&](const char* flag, const auto& value) {
    throw InputError(file, fmt::format("its run had {} {}; leave that flag out to go on", flag, value));
  };
  const World& world = world_of(simulation);
  if (given.seed.value_or(world.seed) != world.seed) refuse("--seed", world.seed);
  if (given.agents && given.agents != stored.agents.value_or(world.people()))
    refuse("--agents", stored.agents.value_or(world.people()));
  const Model& model = simulation.model();
  if (given.model.value_or(model.name.value) != model.name.value) refuse("--model", model.name.value);
  for (const auto& [name, value] : given.settings) {
    const auto& had = stored.settings.contains(name) ? stored.settings : model.parameters;
    if (!had.contains(name) || had.at(name) != value) refuse("another --set", name);
  }
}

Start resumed_start(const Setup& setup, const std::string& file) {
  Checkpoint stored = load_checkpoint(file);
  const auto refuse = [&] {
    throw InputError(
        file, fmt::format("this checkpoint is of another scenario than {}, or that or a file that it names has changed",
                          in_quotes(setup.scenario)));
  };
  // A scene or a plan is taken as it was then understood. Comments and layout of a TOML file may have changed.
  ScenarioSource source{stored.text};
  const std::string origin = origin_of(setup.scenario);
  if (origin.empty() || setup.overrides.plan != PlanOptions{})
    source = scenario_source(setup.scenario, setup.overrides);
  if (origin != stored.origin || (source.text != stored.text && parse_toml(source.text.value_or(""), setup.scenario) !=
                                                                    parse_toml(stored.text.value_or(""), file)))
    refuse();
  Simulation simulation(scenario_from(source, setup.scenario, stored.overrides), setup.compute);
  require_same(setup.overrides, simulation, stored.overrides, file);
  if (fingerprint_of(world_of(simulation)) != stored.world || !fits(stored, world_of(simulation))) refuse();
  if (stored.snapshot) {
    stored.snapshot->model = simulation.model();
    restore(simulation, *stored.snapshot);
  }
  return {std::move(simulation), std::move(stored)};
}

/// The first frame that is due after `step`.
uint64_t frame_after(uint64_t step, double frames_per_second) {
  auto frame = static_cast<uint64_t>(seconds_at(step) * frames_per_second);
  while (frames_per_second > 0 && first_step_from(static_cast<double>(frame) / frames_per_second) <= step) ++frame;
  return frame;
}

}  // namespace

Start start_of_run(const Setup& setup, const RunOptions& options, bool in_place) {
  Start start = options.resume.empty() ? fresh_start(setup) : resumed_start(setup, options.resume);
  Checkpoint& c = start.checkpoint;
  const uint64_t step = c.snapshot ? c.snapshot->state.counters.step : 0;
  if (options.until && first_step_from(*options.until) < step)
    throw InputError("--until", fmt::format("the checkpoint is at {:.2f} s already; this time counts from the start",
                                            seconds_at(step)));
  if (options.until || (c.snapshot && first_step_from(c.until.value_or(0)) <= step)) c.until = options.until;

  const double frames_per_second = options.frames_per_second.value_or(c.frames_per_second);
  const TrajectoryFormat format = options.format.value_or(c.format);
  if (in_place && (frames_per_second != c.frames_per_second || format != c.format)) {
    throw InputError(options.resume,
                     fmt::format("its run had --fps {} --format {}; for others, resume into another --out",
                                 c.frames_per_second, kTrajectoryFormats.at(static_cast<size_t>(c.format))));
  }
  c.frames_per_second = frames_per_second;
  c.format = format;
  if (!in_place) c.trajectory = {c.snapshot ? frame_after(step, frames_per_second) : 0};
  return start;
}

}  // namespace crowdsim::cli
