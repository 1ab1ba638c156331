#include "sim/plan/periodic_boundary.h"

#include <fmt/format.h>

#include <algorithm>

#include "crowdsim/error.h"

namespace crowdsim {
namespace {

/// Returns the heights at which the edges that lie on the vertical at `x` begin and end.
std::vector<int32_t> openings(const Region& walkable, int32_t x) {
  std::vector<int32_t> heights;
  for (const auto [a, b] : walkable.edges()) {
    if (a.x == x && b.x == x) heights.insert(heights.end(), {a.y, b.y});
  }
  std::ranges::sort(heights);
  return heights;
}

}  // namespace

PeriodicBoundary periodic_boundary_of(const Region& walkable, const std::string& where) {
  const PeriodicBoundary boundary{walkable.low.x, walkable.high.x - walkable.low.x};
  const std::vector<int32_t> left = openings(walkable, walkable.low.x);
  if (left.empty() || left != openings(walkable, walkable.high.x)) {
    throw InputError(where, "a periodic plan must begin and end in x with vertical edges that span the same y");
  }
  if (boundary.period < 2 * kLongestRange * kUnitsPerMetre) {
    throw InputError(where, fmt::format("a periodic plan must be at least {} m long in x", 2 * kLongestRange));
  }
  return boundary;
}

std::vector<Segment> periodic_edges(const Region& walkable, PeriodicBoundary boundary) {
  const double reach = kLongestRange * kUnitsPerMetre;
  const double low = walkable.low.x - reach;
  const double high = walkable.high.x + reach;
  std::vector<Segment> all;
  for (const auto [a, b] : walkable.edges()) {
    if (a.x == b.x && (a.x == walkable.low.x || a.x == walkable.high.x)) continue;
    for (const double shift : {-boundary.period, 0, boundary.period}) {
      if (std::max(a.x, b.x) + shift <= low || std::min(a.x, b.x) + shift >= high) continue;
      const double slope = a.x == b.x ? 0 : static_cast<double>(b.y - a.y) / (b.x - a.x);
      const auto moved = [&](Point p) {
        const double x = std::clamp(p.x + shift, low, high);
        return Point{static_cast<int32_t>(x), p.y + static_cast<int32_t>(std::lround((x - p.x - shift) * slope))};
      };
      all.push_back({moved(a), moved(b)});
    }
  }
  return all;
}

}  // namespace crowdsim
