#pragma once
#include "sim/nav/congestion.h"

namespace crowdsim {

/// What a set of fields is solved for. The fields follow from it, so they need no saving.
struct Conditions {
  std::vector<bool> shut;
  std::vector<DensityNode> density_nodes;  ///< Empty: nobody has been counted.
  uint32_t tick = 0;                       ///< Up to which hazards count.
};

struct RouteState {
  Conditions shown;           ///< Of the fields that people follow.
  Conditions pending;         ///< Of those being solved.
  int32_t steps_to_show = 0;  ///< 0: none are.
  int32_t steps_since_count = 0;
};

}  // namespace crowdsim
