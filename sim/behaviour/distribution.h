#pragma once
#include "crowdsim/scenario.h"
#include "sim/core/random.h"

namespace crowdsim {

/// Draws a value from a distribution that is truncated to its bounds.
double sample(const Distribution& d, Random random);

/// This inverse of the cumulative distribution function returns the value below which `fraction` of all draws lie.
double quantile(const Distribution& d, double fraction);

}  // namespace crowdsim
