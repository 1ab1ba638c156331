// The plan and what was measured on it.
#pragma once
#include "crowdsim/simulation.h"

namespace crowdsim::report {

/// The side of a map's cell that keeps the page small, in metres.
double map_cell_for(const Scenario& scenario);

/// The sections on the plan, its densities and its worst jams. `map` is what the simulation measured with.
std::string map_sections(const Simulation& simulation, const DensityMap& map, bool stalled);

}  // namespace crowdsim::report
