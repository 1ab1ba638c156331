#include "tools/cli/resume.h"

#include <fmt/format.h>

#include "crowdsim/output.h"
#include "sim/core/text.h"
#include "sim/import/import.h"
#include "sim/input/toml_file.h"
#include "sim/io/checksum.h"
#include "sim/io/files.h"
#include "sim/scenes/first_release_scenario.h"
#include "sim/scenes/load_scenario.h"
#include "tools/cli/output.h"
#include "tools/report/maps.h"
#include "tools/study/manifest.h"

#include <algorithm>

namespace crowdsim::cli {
namespace {

std::string origin_of(const std::string& scenario) {
  if (is_built_in(scenario)) return scenario;
  if (!plan_format_of(scenario)) return "";
  return fmt::format("plan {:08x}",
                     checksum_of(start_of(scenario, std::min<uint64_t>(size_of(scenario), kLargestPlanFile))));
}

Start fresh_start(const Setup& setup) {
  const ScenarioSource source = scenario_source(setup.scenario, setup.overrides);
  Scenario scenario = scenario_from(source, setup.scenario, setup.overrides);
  RunRecord record{origin_of(setup.scenario), source.text, setup.overrides, {}, {}, {}, false};
  // A report shows only what the run has stored, so every run measures a map.
  if (!scenario.map) {
    record.map_cell = report::map_cell_for(describe_plan(scenario), DensityMap{}.cell);
    scenario.map = DensityMap{*record.map_cell};
  }
  const DensityMap map = *scenario.map;
  return {Simulation(scenario, setup.compute), std::move(record), map};
}

/// Returns whether the files that the scenario names equal the copies beside the checkpoint, as far as there are any.
bool equals_copies(const Setup& setup, const RunRecord& stored, const std::filesystem::path& folder) {
  return std::ranges::all_of(study::manifest_of(setup.scenario, stored.text, {}, {}).files, [&](const auto& file) {
    const uint64_t size = size_of(folder / file.first);
    return size == 0 || file.first == study::kScenarioCopy || start_of(folder / file.first, size) == file.second;
  });
}

/// Flags need not be given again, but must not differ.
void require_same(const Overrides& given, const Simulation& simulation, const Overrides& stored,
                  const std::string& file) {
  const auto refuse = [&](const char* flag, const auto& value) {
    throw InputError(file, fmt::format("its run had {} {}; leave that flag out to go on", flag, value));
  };
  const Layout& layout = simulation.layout();
  if (given.seed.value_or(layout.seed) != layout.seed) refuse("--seed", layout.seed);
  if (given.agents && given.agents != stored.agents.value_or(layout.people))
    refuse("--agents", stored.agents.value_or(layout.people));
  const Model& model = simulation.model();
  if (given.model.value_or(model.name.value) != model.name.value) refuse("--model", model.name.value);
  for (const auto& [name, value] : given.settings) {
    const auto& had = stored.settings.contains(name) ? stored.settings : model.parameters;
    if (!had.contains(name) || had.at(name) != value) refuse("another --set", name);
  }
}

Start resumed_start(const Setup& setup, const std::string& file) {
  const Checkpoint checkpoint(file);
  const RunRecord& stored = checkpoint.run();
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
  Scenario scenario = scenario_from(source, setup.scenario, stored.overrides);
  if (checkpoint.law_version() == 1) restate_as_first_release(scenario);
  if (stored.map_cell) scenario.map = DensityMap{*stored.map_cell};
  Simulation simulation(scenario, setup.compute);
  require_same(setup.overrides, simulation, stored.overrides, file);
  const bool same_law = checkpoint.law_version() == kLawVersion;
  // Under another law the checkpoint cannot tell whether a people file has changed.
  if (!checkpoint.fits(simulation) ||
      (!same_law && !equals_copies(setup, stored, std::filesystem::path(file).parent_path())))
    refuse();
  checkpoint.restore(simulation);
  RunRecord record = stored;
  if (const double time = simulation.statistics().time(); !same_law && time > 0) {
    record.earlier_laws.push_back({checkpoint.law_version(), time});
    print_warnings(
        {fmt::format("until {:.2f} s this run went by version {} of the law, and it goes on under version {}", time,
                     checkpoint.law_version(), kLawVersion)});
  }
  return {std::move(simulation), std::move(record), scenario.map};
}

}  // namespace

Start start_of_run(const Setup& setup, const RunOptions& options, bool in_place) {
  Start start = options.resume.empty() ? fresh_start(setup) : resumed_start(setup, options.resume);
  RunRecord& record = start.record;
  const uint64_t step = start.simulation.statistics().step;
  if (options.until && first_step_from(*options.until) < step)
    throw InputError("--until", fmt::format("the checkpoint is at {:.2f} s already; this time counts from the start",
                                            seconds_at(step)));
  if (options.until || (record.started && first_step_from(record.until.value_or(0)) <= step))
    record.until = options.until;

  const double frames_per_second = options.frames_per_second.value_or(record.trajectory.frames_per_second);
  const TrajectoryFormat format = options.format.value_or(record.trajectory.format);
  if (in_place && (frames_per_second != record.trajectory.frames_per_second || format != record.trajectory.format)) {
    throw InputError(options.resume,
                     fmt::format("its run had --fps {} --format {}; for others, resume into another --out",
                                 record.trajectory.frames_per_second,
                                 kTrajectoryFormats.at(static_cast<size_t>(record.trajectory.format))));
  }
  record.trajectory.frames_per_second = frames_per_second;
  record.trajectory.format = format;
  if (!in_place) record.mark = {record.started ? first_frame_from(step + 1, frames_per_second) : 0};
  return start;
}

}  // namespace crowdsim::cli
