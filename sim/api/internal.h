// The renderer and the window draw and edit a Simulation in place, so they need more than its public calls give.
// The commands, studies and validation do not include this header, and none of it is stable.
#pragma once
#include "crowdsim/simulation.h"
#include "sim/backend/backend.h"

namespace crowdsim {

const World& world_of(const Simulation& simulation);
Backend& backend_of(const Simulation& simulation);

/// Replaces the crowd with `state`, such as one that was migrated to an edited scenario. Measurements begin anew.
void start_from(Simulation& simulation, const SimState& state, const Model& model);

}  // namespace crowdsim
