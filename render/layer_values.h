// The layers that the simulation is asked for. Each has a value per cell of a grid, which is negative where it has
// none.
#pragma once
#include "crowdsim/simulation.h"
#include "render/grid.h"

namespace crowdsim::render {

/// In seconds at the usual speed, without jams. Nothing while the routes are being solved.
std::optional<std::vector<float>> travel_times(const Simulation& simulation, uint32_t goal, const Grid& grid);

/// 1 where the point can be seen from, and otherwise 0.
std::vector<float> sight_from(const Simulation& simulation, Point viewpoint, const Grid& grid);

}  // namespace crowdsim::render
