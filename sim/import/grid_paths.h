#pragma once
#include "crowdsim/compute.h"

namespace crowdsim {

/// Returns the length of the shortest path for each query of a Moving AI benchmark, which is infinite if there is none.
/// Throws InputError.
std::vector<double> grid_path_lengths(const std::string& map_file, const std::string& query_file,
                                      const Compute& compute);

}  // namespace crowdsim
