// A plan as areas in the user's coordinates, for a look at it before any route is solved.
#pragma once
#include "sim/plan/plan.h"

namespace crowdsim {

Shape outline_of(const Plan& plan, uint32_t level);

/// Per floor: where an adult has room, but no way to an exit. With no exits: none to the largest part of the first
/// floor.
std::vector<Shape> unreachable_parts(const Scenario& scenario, const Plan& plan);

}  // namespace crowdsim
