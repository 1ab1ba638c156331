#pragma once
#include <filesystem>

#include "sim/simulation.h"

namespace crowdsim::cli {

/// Saves the summary of a run that has stopped, and prints the gist of it.
void report_end(const Simulation& simulation, const std::filesystem::path& folder, bool stalled);

}  // namespace crowdsim::cli
