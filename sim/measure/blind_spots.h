#pragma once
#include "sim/measure/setup.h"
#include "sim/plan/exits.h"

namespace crowdsim {

/// Returns a warning for each line or area that will miss people whom it seems to cover: those who have already left by
/// an exit, and those on a stair that it does not name.
std::vector<std::string> blind_spots(const Scenario& scenario, const MeasureSetup& setup, const Plan& plan,
                                     const std::vector<ExitPlan>& exits);

}  // namespace crowdsim
