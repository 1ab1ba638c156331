#pragma once
#include <filesystem>

#include "sim/plan/plan.h"

namespace crowdsim::render {

/// Saves a PNG file of each floor with what the scenario puts on it. `unreachable` has an area for each floor.
void save_plan_preview(const std::filesystem::path& file, const Scenario& scenario, const Plan& plan,
                       const std::vector<Shape>& unreachable);

}  // namespace crowdsim::render
