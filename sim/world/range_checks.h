#pragma once
#include "crowdsim/scenario.h"

namespace crowdsim {

/// For a scenario that a program has filled in: throws InputError for a number that no file could have given.
void check_ranges(const Scenario& scenario);

}  // namespace crowdsim
