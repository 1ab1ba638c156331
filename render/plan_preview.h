#pragma once
#include <filesystem>

#include "sim/plan/plan.h"

namespace crowdsim::render {

/// Saves a PNG file that shows each floor with what the scenario puts on it. Cairo draws it, so it needs no OpenGL.
/// `unreachable` has an area for each floor. It throws MachineError if the file cannot be made.
void save_plan_preview(const std::filesystem::path& file, const Scenario& scenario, const Plan& plan,
                       const std::vector<Shape>& unreachable);

}  // namespace crowdsim::render
