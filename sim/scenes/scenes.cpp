#include "sim/scenes/scenes.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "sim/core/embedded.h"
#include "sim/core/memory.h"
#include "sim/core/text.h"
#include "sim/error.h"
#include "sim/io/files.h"
#include "sim/io/scenario_file.h"
#include "sim/model/models.h"

namespace crowdsim {
namespace {

namespace fs = std::filesystem;

struct Generator {
  std::string_view name;
  Scenario (*make)(uint64_t people, uint64_t seed);
  uint64_t people;
  std::string (*write)(uint64_t people) = nullptr;  ///< Instead of `make`.
};
constexpr std::array kGenerators{
    Generator{"plaza", plaza, 100'000},
    Generator{"city", [](uint64_t people, uint64_t seed) { return city(people, seed); }, 12'000},
    Generator{"station", nullptr, 2'000, station},
    Generator{"stadium", nullptr, 60'000, stadium},
    Generator{"tower", nullptr, 1'900, tower},
    Generator{"festival", nullptr, 8'000, festival},
    Generator{"flock", nullptr, 2'500, flock}};

const Generator* find_generator(const std::string& name) {
  const auto* found = std::ranges::find(kGenerators, name, &Generator::name);
  return found == kGenerators.end() ? nullptr : found;
}

Scenario load_text(const std::string& name, const Overrides& overrides) {
  if (const auto asset = embedded_assets().find(name + ".toml"); asset != embedded_assets().end()) {
    return parse_scenario(asset->second, name, overrides.model);
  }
  std::error_code ignored;
  if (!fs::exists(name, ignored) && name.find_first_of("./") == std::string::npos) {
    throw InputError("there is no such file, and " + unknown("built-in scene", name, built_in_names()));
  }
  if (fs::path(name).extension() == ".wkt" || fs::path(name).extension() == ".map") {
    throw InputError(name, "this is a plan; a scenario names it under [world] as 'file', and adds exits and crowds");
  }
  return parse_scenario(read_text(name), name, overrides.model);
}

}  // namespace

std::vector<std::string> built_in_names() {
  std::vector<std::string> names;
  names.reserve(kGenerators.size() + embedded_assets().size());
  for (const Generator& generator : kGenerators) names.emplace_back(generator.name);
  for (const auto& asset : embedded_assets()) names.push_back(fs::path(asset.first).stem());
  return names;
}

bool grows_with_crowd(const std::string& file_or_name) { return find_generator(file_or_name) != nullptr; }

Scenario load_scenario(const std::string& file_or_name, const Overrides& overrides) {
  Scenario scenario;
  if (const Generator* generator = find_generator(file_or_name)) {
    const uint64_t people = overrides.agents.value_or(generator->people);
    require_room(people, people_that_fit_host(), "memory");
    const uint64_t seed = overrides.seed.value_or(scenario.seed);
    scenario = generator->make != nullptr ? generator->make(people, seed)
                                          : parse_scenario(generator->write(people), file_or_name);
    scenario.seed = seed;
    if (overrides.model) scenario.model = {{*overrides.model}, {}};
  } else {
    scenario = load_text(file_or_name, overrides);
    scenario.seed = overrides.seed.value_or(scenario.seed);
    scenario.agents = overrides.agents;
  }
  for (const auto& [name, value] : overrides.parameters) {
    find_model(scenario.model.name).check({name}, value);
    scenario.model.parameters[name] = value;
  }
  return scenario;
}

std::string ring_of(const std::vector<Position>& corners) {
  std::string ring = "(";
  for (const Position p : corners) ring += fmt::format("{:.12g} {:.12g}, ", p.x, p.y);
  return ring + fmt::format("{:.12g} {:.12g})", corners[0].x, corners[0].y);
}

std::string rectangle_ring(double left, double bottom, double right, double top) {
  return ring_of({{left, bottom}, {right, bottom}, {right, top}, {left, top}});
}

std::string rectangle(double left, double bottom, double right, double top) {
  return "POLYGON (" + rectangle_ring(left, bottom, right, top) + ")";
}

}  // namespace crowdsim
