// This is the reference path. It takes one person at a time, with the instructions that every processor has.
#include "sim/cpu/walk_lanes.h"

namespace crowdsim {

void walk_scalar(const WalkBatch& batch) { walk_with<OneCandidate<float>>(batch); }

}  // namespace crowdsim
