#pragma once
#include <filesystem>
#include <nlohmann/json_fwd.hpp>

#include "tools/cli/resume.h"

namespace crowdsim::cli {

/// Writes summary.json for a run that has ended. `repeat` is its manifest.
void save_summary(const std::filesystem::path& file, const Start& run, Ending ending,
                  const nlohmann::ordered_json& repeat);
/// Says how the run ended, and that its results are in `folder`.
void print_summary(const Simulation& simulation, Ending ending, const std::filesystem::path& folder);

}  // namespace crowdsim::cli
