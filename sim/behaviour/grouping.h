// These functions form groups of people who keep together, place their members side by side, and time the spawns of a
// source.
#pragma once
#include <vector>

#include "crowdsim/scenario.h"
#include "sim/behaviour/record.h"

namespace crowdsim {

/// Splits `count` ids from `first` on into groups whose sizes follow `sizes`, and returns the group of each id.
std::vector<Group> groups_for(const Distribution& sizes, uint32_t first, uint64_t count, uint64_t seed);

/// Sorts spots along a Hilbert curve, so that those next to each other in the list are near each other in the plan.
void sort_along_curve(std::vector<Point>& spots);

/// Takes one of `spots` for each person, so that each group gets a run of them. `groups` has an element for each
/// person, and `spots` must be sorted by sort_along_curve().
std::vector<Point> spots_for_groups(const std::vector<Point>& spots, const std::vector<Group>& groups, uint64_t seed);

/// Returns the times at which `count` people spawn, in ascending order. They are divided among the inflows in
/// proportion to the inflows' counts.
std::vector<double> entry_times(const Crowd& crowd, uint64_t count, uint64_t seed);

}  // namespace crowdsim
