// These geometric predicates on segments and rings are exact, because they work on fixed-point integers.
#pragma once
#include "sim/core/vec.h"

namespace crowdsim {

/// A segment runs from `a` to `b`. It serves as an edge, a wall, a ray or a measurement line.
struct alignas(16) Segment {
  Point a;
  Point b;
};

/// Returns the point that lies `fraction` of the way from `s.a` to `s.b`.
CROWDSIM_HOST_DEVICE Point point_on(const Segment& s, float fraction) {
  return {s.a.x + static_cast<int32_t>(to_float(s.b.x - s.a.x) * fraction),
          s.a.y + static_cast<int32_t>(to_float(s.b.y - s.a.y) * fraction)};
}

/// This orientation test returns twice the signed area of a triangle. The result is positive if `p` is to the left of
/// the line from `a` to `b`.
CROWDSIM_HOST_DEVICE int64_t orientation(Point a, Point b, Point p) {
  return int64_t{b.x - a.x} * (p.y - a.y) - int64_t{b.y - a.y} * (p.x - a.x);
}

/// Returns 1 if a move crosses `line` from its left to its right, -1 if it crosses the other way, and otherwise 0.
CROWDSIM_HOST_DEVICE int crossing_of(const Segment& line, Point from, Point to) {
  const bool was_left = orientation(line.a, line.b, from) > 0;
  if (was_left == (orientation(line.a, line.b, to) > 0)) return 0;
  if ((orientation(from, to, line.a) > 0) == (orientation(from, to, line.b) > 0)) return 0;
  return was_left ? 1 : -1;
}

/// Returns whether two segments have a point in common.
CROWDSIM_HOST_DEVICE bool touch(const Segment& s, const Segment& t) {
  const auto apart = [](int32_t a, int32_t b, int32_t c, int32_t d) {
    return maximum(a, b) < minimum(c, d) || maximum(c, d) < minimum(a, b);
  };
  const auto to_one_side = [](const Segment& line, const Segment& other) {
    const int64_t a = orientation(line.a, line.b, other.a);
    const int64_t b = orientation(line.a, line.b, other.b);
    return (a > 0 && b > 0) || (a < 0 && b < 0);
  };
  return !apart(s.a.x, s.b.x, t.a.x, t.b.x) && !apart(s.a.y, s.b.y, t.a.y, t.b.y) && !to_one_side(s, t) &&
         !to_one_side(t, s);
}

/// Returns whether a ray from `p` towards +x crosses `edge`. A point is inside closed rings if the number of crossings
/// is odd.
CROWDSIM_HOST_DEVICE bool ray_crosses(const Segment& edge, Point p) {
  if ((edge.a.y > p.y) == (edge.b.y > p.y)) return false;
  const int64_t turn = orientation(edge.a, edge.b, p);
  return edge.b.y > edge.a.y ? turn > 0 : turn < 0;
}

CROWDSIM_HOST_DEVICE bool encloses(const Segment* edges, uint32_t count, Point p) {
  bool inside = false;
  for (uint32_t i = 0; i < count; ++i) inside = inside != ray_crosses(edges[i], p);
  return inside;
}

/// An outline is a region in the form that kernels read: a bounding box and a range of a shared array of edges.
struct Outline {
  Point low;
  Point high;
  uint32_t first_edge = 0;
  uint32_t edges = 0;

  [[nodiscard]] CROWDSIM_HOST_DEVICE bool holds(const Segment* all_edges, Point p) const {
    if (p.x < low.x || p.y < low.y || p.x > high.x || p.y > high.y) return false;
    return encloses(all_edges + first_edge, edges, p);
  }
};

}  // namespace crowdsim
