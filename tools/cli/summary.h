#pragma once
#include <filesystem>
#include <nlohmann/json_fwd.hpp>

#include "crowdsim/simulation.h"

namespace crowdsim::cli {

/// Saves the summary of a run that has stopped, and prints the gist of it.
void report_end(const Simulation& simulation, const std::filesystem::path& folder, bool stalled,
                const nlohmann::ordered_json& manifest);

}  // namespace crowdsim::cli
