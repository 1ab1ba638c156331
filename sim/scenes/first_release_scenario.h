#pragma once
#include "crowdsim/scenario.h"

namespace crowdsim {

/// States what the first release took a scenario to mean, so that its checkpoints go on with the same states and
/// people: a hazard implied an alarm, and a crowd's density counted the floor under obstacles.
void restate_as_first_release(Scenario& scenario);

}  // namespace crowdsim
