#pragma once
#include <functional>
#include <vector>

#include "sim/world/walls.h"

namespace crowdsim {

struct Outline;

/// An area on the lattice: the points inside an odd number of rings. Rings do not repeat their first vertex.
struct Region {
  std::vector<std::vector<Point>> rings;
  Point low;  ///< The bounding box.
  Point high;
  double area = 0;  ///< m^2

  [[nodiscard]] std::vector<Segment> edges() const;
  /// Appends its edges to `all_edges`.
  [[nodiscard]] Outline outline(std::vector<Segment>& all_edges) const;

  /// Calls visit(row, from, to) for each stretch of the line y = first + row * pitch that is inside, in order.
  void scan(double first, double pitch, const std::function<void(int64_t, double, double)>& visit) const;
};

/// Whether a ray from `p` towards +x crosses `edge`; exact. An odd count over closed rings means "inside".
CROWDSIM_SHARED bool ray_crosses(const Segment& edge, Point p) {
  if ((edge.a.y > p.y) == (edge.b.y > p.y)) return false;
  const int64_t along = static_cast<int64_t>(edge.b.x - edge.a.x) * (p.y - edge.a.y);
  const int64_t across = static_cast<int64_t>(p.x - edge.a.x) * (edge.b.y - edge.a.y);
  return edge.b.y > edge.a.y ? along > across : along < across;
}

CROWDSIM_SHARED bool encloses(const Segment* edges, uint32_t count, Point p) {
  bool inside = false;
  for (uint32_t i = 0; i < count; ++i) inside = inside != ray_crosses(edges[i], p);
  return inside;
}

/// A region as the step reads it.
struct Outline {
  Point low;
  Point high;
  uint32_t first_edge = 0;
  uint32_t edges = 0;

  [[nodiscard]] CROWDSIM_SHARED bool holds(const Segment* all_edges, Point p) const {
    if (p.x < low.x || p.y < low.y || p.x > high.x || p.y > high.y) return false;
    return encloses(all_edges + first_edge, edges, p);
  }
};

/// Answers many "is it inside?" questions about one region, testing only the edges at the point's height.
class RegionIndex {
 public:
  explicit RegionIndex(const Region& region);
  [[nodiscard]] bool contains(Point p) const;

 private:
  int32_t bottom_;
  std::vector<std::vector<Segment>> bands_;
};

}  // namespace crowdsim
