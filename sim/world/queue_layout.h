#pragma once
#include "sim/world/world.h"

namespace crowdsim {

/// Grows the line of each counter until it holds `people`, clear of exits, doors, stairs, places and the ways that the
/// served take. It warns of a gate beyond which no route goes on.
void lay_out_queues(World& world, uint64_t people);

}  // namespace crowdsim
