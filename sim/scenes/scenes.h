// The built-in scenes, which the app, the tests and the bench share.
#pragma once
#include "crowdsim/scenario.h"
#include "sim/geometry/wkt_text.h"

namespace crowdsim {

/// The yardstick: two people per m2 with no wall in reach, half of them walking east and half west.
Scenario plaza(uint64_t people, uint64_t seed);

/// A street grid with buildings and squares, sized for the crowd. Each person heads for one of its stations.
/// In each of the first `closures` seconds, a barrier closes across some street.
Scenario city(uint64_t people, uint64_t seed, int closures = 0);

/// These return the text of a scenario file that is sized for so many people.
std::string city_text(uint64_t people, uint64_t seed, int closures = 0);
std::string station(uint64_t people);
std::string stadium(uint64_t people);
std::string tower(uint64_t people);
std::string festival(uint64_t people);
std::string flock(uint64_t people);

std::vector<std::string> built_in_names();

bool is_built_in(const std::string& file_or_name);
/// Another program's plan, and no scenario.
bool is_plan_file(const std::string& file_or_name);

struct ScenarioSource {
  std::optional<std::string> text;  ///< Nothing for the plaza, which lists millions of people.
  std::vector<std::string> warnings{};
};

/// A scenario file, a plan or a built-in scene as TOML, before any override but those that shape a plan.
/// Throws InputError.
ScenarioSource scenario_source(const std::string& file_or_name, const Overrides& overrides);
/// What load_scenario() makes of it.
Scenario scenario_from(const ScenarioSource& source, const std::string& file_or_name, const Overrides& overrides);

/// Whether the plan of this scene is made to fit the number of people.
bool grows_with_crowd(const std::string& file_or_name);

}  // namespace crowdsim
