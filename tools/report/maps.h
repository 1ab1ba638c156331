// These sections of a report draw the plan and its heat maps.
#pragma once
#include "crowdsim/simulation.h"

namespace crowdsim::report {

/// Returns the side of a map's cell that keeps the page small, in metres.
double map_cell_for(const Scenario& scenario);

/// Returns the sections on the plan, its densities and its worst jams. The simulation must have measured with `map`.
std::string map_sections(const Simulation& simulation, const DensityMap& map, bool stalled);

}  // namespace crowdsim::report
