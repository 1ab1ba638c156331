// These functions write simple shapes as WKT, for scenarios that are built in code.
#pragma once
#include <string>
#include <vector>

#include "crowdsim/scenario.h"

namespace crowdsim {

/// These return a closed WKT ring with its brackets.
std::string ring_of(const std::vector<Position>& corners);
std::string rectangle_ring(double left, double bottom, double right, double top);
/// Returns a whole WKT polygon.
std::string rectangle(double left, double bottom, double right, double top);

}  // namespace crowdsim
