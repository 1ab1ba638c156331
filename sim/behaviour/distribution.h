#pragma once
#include "crowdsim/scenario.h"
#include "sim/core/random.h"

namespace crowdsim {

double sample(const Distribution& d, Random random);

/// The value below which `share` of all lie.
double quantile(const Distribution& d, double share);

}  // namespace crowdsim
