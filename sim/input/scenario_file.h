#pragma once
#include <filesystem>
#include <string_view>

#include "crowdsim/scenario.h"
#include "sim/core/limits.h"

namespace crowdsim {

inline constexpr uint64_t kScenarioVersion = 1;

/// `file` names the text in messages, and other files are found beside it. Of the overrides, the model and the
/// parameters apply. Throws InputError.
Scenario parse_scenario(std::string_view text, const std::filesystem::path& file, const Overrides& overrides = {});

/// The model's own parameters stay only if `name` is the same one. Throws InputError.
void override_model(Model& model, const std::optional<std::string>& name,
                    const std::map<std::string, double>& parameters);

}  // namespace crowdsim
