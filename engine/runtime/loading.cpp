#include "engine/runtime/loading.h"

#include "sim/api/internal.h"
#include "sim/core/progress.h"
#include "sim/import/import.h"
#include "sim/scenes/load_scenario.h"

namespace crowdsim::engine {

Loaded load(const Setup& setup) {
  const std::filesystem::path file = setup.scenario;
  const bool built_in = is_built_in(setup.scenario);
  if (!built_in && is_trajectory_file(file)) {
    TrajectoryReader reader(file);
    Simulation empty(reader.plan(), setup.compute);
    return {{std::move(empty), Replay(std::move(reader))}};
  }
  const ScenarioSource source = scenario_source(setup.scenario, setup.overrides);
  Loaded loaded{{Simulation(scenario_from(source, setup.scenario, setup.overrides), setup.compute)}};
  if (source.text)
    loaded.document.emplace(*source.text, file).apply_overrides(setup.overrides, world_of(loaded.source.simulation));
  if (!built_in && !plan_format_of(file)) loaded.on_disk = source.text;
  return loaded;
}

Loading::Loading(std::function<Loaded()> work)
    : result_(std::async(std::launch::async, [this, work = std::move(work)] {
        on_progress = [this](const char* stage, float fraction) {
          if (cancelled_) throw InputError("Loading was cancelled.");
          stage_ = stage;
          fraction_ = fraction;
        };
        return work();
      })) {}

}  // namespace crowdsim::engine
