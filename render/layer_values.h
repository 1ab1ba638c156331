// These functions compute the layers that come from the simulation. Each gives a value for every cell of a grid, which
// is negative where there is none.
#pragma once
#include "crowdsim/simulation.h"
#include "render/grid.h"

namespace crowdsim::render {

/// Returns the travel time to a goal in seconds, at the usual speed and without congestion cost. Returns nothing while
/// the flow field is being solved.
std::optional<std::vector<float>> travel_times(const Simulation& simulation, uint32_t goal, const Grid& grid);

/// Returns 1 for each cell that has a line of sight to the viewpoint, and 0 for the others.
std::vector<float> sight_from(const Simulation& simulation, Point viewpoint, const Grid& grid);

/// Returns the highest pressure on anyone who stands on each cell, in N/m. It copies the crowd from the back end.
std::vector<float> pressures(const Simulation& simulation, const Grid& grid);

}  // namespace crowdsim::render
