// load_scenario() works in two halves: a name becomes TOML text, and that becomes a Scenario. The commands keep the
// text with their results.
#pragma once
#include <filesystem>

#include "crowdsim/scenario.h"

namespace crowdsim {

std::vector<std::string> built_in_names();
bool is_built_in(const std::string& file_or_name);
/// Returns whether it is another program's plan, and no scenario.
bool is_plan_file(const std::string& file_or_name);
/// Returns whether the plan of this scene is made to fit the number of people.
bool grows_with_crowd(const std::string& file_or_name);

struct ScenarioSource {
  std::optional<std::string> text;  ///< The plaza has none, since it lists millions of people.
  std::vector<std::string> warnings{};
};

/// Returns a scenario file, a plan or a built-in scene as TOML, before any override but those that shape a plan.
/// Throws InputError.
ScenarioSource scenario_source(const std::string& file_or_name, const Overrides& overrides);
/// Returns what load_scenario() makes of that text.
Scenario scenario_from(const ScenarioSource& source, const std::string& file_or_name, const Overrides& overrides);

/// Returns the files that loading it reads: itself, and those that it names. It reads `text` if given, or else the
/// file.
std::vector<std::filesystem::path> input_files(const std::string& file_or_name,
                                               const std::optional<std::string>& text = {});

}  // namespace crowdsim
