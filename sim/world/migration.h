// This migrates the state of a running simulation to an edited scenario.
#pragma once
#include "sim/world/world.h"

namespace crowdsim {

/// Returns a state of the world `to` at the same step as `state`. For each crowd of `to`, `origins` names the crowd of
/// `from` that it continues, or kNone. Those people go on from where they are, and enter their state of the state
/// machine afresh. Someone who now stands in a wall moves to a free spot within a metre. If there is none, they start
/// where the scenario puts them, as does everyone new.
SimState migrate_state(const World& from, const SimState& state, const World& to, const std::vector<uint32_t>& origins);

/// Makes a state that an earlier law left fit the same scenario as it is compiled now. Goals are numbered and queues
/// laid out anew, so people take their goals from `world`, and find their spots again. The ids and states must be in
/// range.
void adopt_from_earlier_law(const World& world, SimState& state);

}  // namespace crowdsim
