// These benchmarks time the solvers of flow fields, paths and sight by themselves, without their copies and set-up.
#pragma once
#include <functional>

#include "crowdsim/compute.h"

namespace crowdsim::engine {

struct Timing {
  double ms;
  uint64_t hash;  ///< It covers the result, which must be the same on every back end.
};

struct NavigationWork {
  std::string name;
  std::function<Timing(const Compute&)> run;
};

/// Returns the benchmarks for a city of so many people, which is stepped `warmup` times and then timed for `steps`.
/// With a Moving AI map, which must have its .scen file beside it, two more come first. Throws InputError.
std::vector<NavigationWork> navigation_works(const std::string& map_file, uint64_t people, int warmup, int steps);

}  // namespace crowdsim::engine
