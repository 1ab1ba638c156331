#pragma once
#include "sim/import/drawing.h"

namespace crowdsim {

/// Makes an outline of each set of lines that meet end to end, and only each other. Returns how many it made; they are
/// the last of `figures`.
size_t join_loops(std::vector<Figure>& figures);

}  // namespace crowdsim
