#pragma once
#include <filesystem>

#include "crowdsim/scenario.h"

namespace crowdsim::render {

/// Saves a PNG file of each floor with what the scenario puts on it, and marks where an adult has room but no way to an
/// exit. Returns the area of those parts in m². It solves no routes, so it can show why they fail.
double save_plan_preview(const std::filesystem::path& file, const Scenario& scenario);

}  // namespace crowdsim::render
