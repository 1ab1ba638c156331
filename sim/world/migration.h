// Takes a running crowd into an edited world.
#pragma once
#include "sim/world/world.h"

namespace crowdsim {

/// The state of `to` at the step of `state`. `origins` has for each of its crowds the crowd of `from` that it
/// continues, or kNone. Those people go on from where they are, and begin their state anew. Whoever now stands in a
/// wall, and everyone new, starts where the scenario puts them.
SimState migrate_state(const World& from, const SimState& state, const World& to, const std::vector<uint32_t>& origins);

}  // namespace crowdsim
