// A periodic plan is a ring: who leaves on the right comes back on the left, and people meet across the seam.
#pragma once
#include "sim/geometry/region.h"
#include "sim/model/parameter.h"

namespace crowdsim {

struct PeriodicBoundary {
  int32_t left = 0;
  int32_t period = 0;  ///< 0: the plan is not periodic.

  /// What to add to `x` to stand among the neighbours on the other side; 0 if there can be none.
  [[nodiscard]] CROWDSIM_HOST_DEVICE int32_t image(int32_t x) const {
    constexpr auto kNear = static_cast<int32_t>(kLongestRange * kUnitsPerMetre);
    if (period == 0) return 0;
    return x - left < kNear ? period : x - left > period - kNear ? -period : 0;
  }
  [[nodiscard]] CROWDSIM_HOST_DEVICE int32_t wrapped(int32_t x) const {
    return x < left ? x + period : x - left >= period ? x - period : x;
  }
};

/// Throws InputError, at `place`, unless the plan's left and right ends match.
PeriodicBoundary periodic_boundary_of(const Region& walkable, const std::string& place);

/// The plan's edges less the two ends, and continued beyond them.
std::vector<Segment> edges_round(const Region& walkable, PeriodicBoundary boundary);

}  // namespace crowdsim
