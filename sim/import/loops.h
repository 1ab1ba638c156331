#pragma once
#include "sim/import/drawing.h"

namespace crowdsim {

/// Makes an outline of each set of lines that meet end to end, and meet only each other. It returns how many outlines
/// it made, which are the last of `figures`.
size_t join_loops(std::vector<Figure>& figures);

}  // namespace crowdsim
