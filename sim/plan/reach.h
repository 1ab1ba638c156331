// These functions check a plan's connectivity on its polygons alone, before any flow field is solved. The shapes are in
// the user's coordinates.
#pragma once
#include "sim/plan/plan.h"

namespace crowdsim {

Shape outline_of(const Plan& plan, uint32_t level);

/// Returns, for each floor, the area where an adult has room but no way to an exit. If there are no exits, it returns
/// the area with no way to the largest part of the first floor.
std::vector<Shape> unreachable_parts(const Scenario& scenario, const Plan& plan);

}  // namespace crowdsim
