#pragma once
#include "crowdsim/scenario.h"
#include "sim/core/random.h"

namespace crowdsim {

/// Draws a value from a distribution that is truncated to its bounds.
double sample(const Distribution& d, Random random);

/// This inverse of the cumulative distribution function returns the value below which `fraction` of all draws lie.
double quantile(const Distribution& d, double fraction);

/// Returns a warning with the true mean and standard deviation for each distribution of the scenario whose bounds move
/// those noticeably from what it states.
std::vector<std::string> truncation_warnings(const Scenario& scenario);

}  // namespace crowdsim
