#pragma once
#include <filesystem>
#include <string_view>

#include "crowdsim/scenario.h"
#include "sim/core/limits.h"

namespace crowdsim {

inline constexpr uint64_t kScenarioVersion = 1;

/// Parses a scenario. `file` names the text in messages, and other files are found beside it. Of the overrides, the
/// model and the settings apply. It throws InputError for a mistake.
Scenario parse_scenario(std::string_view text, const std::filesystem::path& file, const Overrides& overrides = {});

/// The model keeps its own parameters only if `name` is the same model. A bad name or value gives an InputError.
void override_model(Model& model, const std::optional<std::string>& name,
                    const std::map<std::string, double>& parameters);

}  // namespace crowdsim
