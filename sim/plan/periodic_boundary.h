// A periodic boundary makes the plan wrap round in x. Anyone who leaves on the right comes back on the left, and people
// interact across the boundary.
#pragma once
#include "sim/geometry/region.h"
#include "sim/model/parameter.h"

namespace crowdsim {

/// This gives the x of the plan's left end and the plan's length, in fixed-point units.
struct PeriodicBoundary {
  int32_t left = 0;
  int32_t period = 0;  ///< It is 0 if the plan is not periodic.

  /// Returns the shift that takes `x` to its periodic image, among the neighbours on the other side. It is 0 if `x` is
  /// too far from the boundary to have any.
  [[nodiscard]] CROWDSIM_HOST_DEVICE int32_t image(int32_t x) const {
    constexpr auto kNear = static_cast<int32_t>(kLongestRange * kUnitsPerMetre);
    if (period == 0) return 0;
    return x - left < kNear ? period : x - left > period - kNear ? -period : 0;
  }
  [[nodiscard]] CROWDSIM_HOST_DEVICE int32_t wrapped(int32_t x) const {
    return x < left ? x + period : x - left >= period ? x - period : x;
  }
};

/// Finds the boundary of a periodic plan. Throws InputError, at `where`, unless the plan's left and right ends match
/// and are far enough apart.
PeriodicBoundary periodic_boundary_of(const Region& walkable, const std::string& where);

/// Returns the plan's edges without its two ends, and continues them periodically beyond those.
std::vector<Segment> periodic_edges(const Region& walkable, PeriodicBoundary boundary);

}  // namespace crowdsim
