#pragma once
#include "sim/core/random.h"
#include "sim/scenario.h"

namespace crowdsim {

double sample(const Distribution& d, Random random);

/// The value below which `share` of all lie.
double quantile(const Distribution& d, double share);

}  // namespace crowdsim
