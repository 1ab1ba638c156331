// Groups and sources: who comes with whom, where, and when.
#pragma once
#include <vector>

#include "crowdsim/scenario.h"
#include "sim/behaviour/record.h"

namespace crowdsim {

/// Splits ids from `first` on into groups whose sizes follow `sizes`, and returns the group of each.
std::vector<Group> groups_for(const Distribution& sizes, uint32_t first, uint64_t count, uint64_t seed);

/// Orders spots so that those next to each other in the list are near each other in the plan.
void sort_along_curve(std::vector<Point>& spots);

/// Takes a spot for each of `groups` from `spots`, which are in that order: a run of them for each group.
std::vector<Point> side_by_side(const std::vector<Point>& spots, const std::vector<Group>& groups, uint64_t seed);

/// When each of `count` people enters, in ascending order. The inflows share them in proportion to their counts.
std::vector<double> entry_times(const Crowd& crowd, uint64_t count, uint64_t seed);

}  // namespace crowdsim
