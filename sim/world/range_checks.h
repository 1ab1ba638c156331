#pragma once
#include "crowdsim/scenario.h"

namespace crowdsim {

/// Validates a scenario that a program has filled in. Throws InputError for a number that no scenario file could have
/// given.
void check_ranges(const Scenario& scenario);

}  // namespace crowdsim
