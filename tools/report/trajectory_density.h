#pragma once
#include "crowdsim/simulation.h"
#include "sim/io/trajectory_reader.h"

namespace crowdsim::report {

/// Fills the cells of an empty map with the densities in a trajectory's frames, as the step would have measured them.
std::vector<DensityCell> density_of(const TrajectoryReader& trajectory, const Layout& layout, const DensityMap& map,
                                    std::vector<DensityCell> cells);

}  // namespace crowdsim::report
