#pragma once
#include <filesystem>
#include <string_view>

#include "sim/scenario.h"

namespace crowdsim {

inline constexpr uint64_t kScenarioVersion = 1;
/// The latest time that a scenario may name, in seconds: steps are counted in 32 bits.
inline constexpr double kLatestTime = 1e7;

/// `file` names the text in messages, and other files are found beside it. `model` replaces the text's own; its
/// parameters then apply only if it is the same one. Throws InputError.
Scenario parse_scenario(std::string_view text, const std::filesystem::path& file,
                        const std::optional<std::string>& model = {});

/// Reads the rows of a CSV file into `crowd`. Throws InputError.
void parse_people(std::string_view text, const std::string& file, Crowd& crowd);

}  // namespace crowdsim
