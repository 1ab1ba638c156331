#pragma once
#include "crowdsim/scenario.h"

namespace crowdsim {

/// Returns a hash of all that can change a run or its measurements. It leaves out where things were written, and what
/// only drawing reads. It differs between versions of crowdsim, so it must not be stored.
uint64_t hash_of_scenario(const Scenario& scenario);

}  // namespace crowdsim
