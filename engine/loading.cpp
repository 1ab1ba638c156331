#include "engine/loading.h"

#include <algorithm>

#include "sim/core/progress.h"
#include "sim/io/files.h"
#include "sim/io/grid_map.h"
#include "sim/scenes/scenes.h"

namespace crowdsim::engine {

Loaded load(const Setup& setup) {
  const std::filesystem::path file = setup.scenario;
  const bool built_in = std::ranges::count(built_in_names(), setup.scenario) > 0;
  if (!built_in && is_trajectory_file(file)) {
    TrajectoryReader reader(file);
    Simulation empty(reader.plan(), setup.compute);
    return {{std::move(empty), Replay(std::move(reader))}};
  }
  const bool bare_plan = extension_of(file) == ".wkt" || is_grid_map(setup.scenario);
  if (bare_plan) static_cast<void>(read_text(file));  // for a message that names no scenario
  const std::optional<std::string> text = bare_plan
                                              ? "version = 1\n\n[world]\nfile = " + toml_string(file.filename()) + "\n"
                                              : scenario_text(setup.scenario, setup.overrides);
  Loaded loaded{{Simulation(scenario_from(text, setup.scenario, setup.overrides), setup.compute)}};
  if (text) loaded.document.emplace(*text, file).adopt(setup.overrides, loaded.show.simulation.world());
  if (!built_in && !bare_plan) loaded.on_disk = text;
  return loaded;
}

Loading::Loading(std::function<Loaded()> work)
    : result_(std::async(std::launch::async, [this, work = std::move(work)] {
        on_progress = [this](const char* stage, float share) {
          if (cancelled_) throw InputError("Loading was cancelled.");
          stage_ = stage;
          share_ = share;
        };
        return work();
      })) {}

}  // namespace crowdsim::engine
