#pragma once
#include <functional>
#include <vector>

#include "sim/geometry/walls.h"

namespace crowdsim {

/// A region is a set of polygons in fixed-point units. By the even-odd rule, it holds the points that are inside an odd
/// number of rings. A ring does not repeat its first vertex.
struct Region {
  std::vector<std::vector<Point>> rings;
  Point low;  ///< `low` and `high` are the corners of the bounding box.
  Point high;
  double area = 0;  ///< The area is in m^2.

  [[nodiscard]] std::vector<Segment> edges() const;
  /// Appends the region's edges to `all_edges`, and returns an outline that refers to them.
  [[nodiscard]] Outline outline(std::vector<Segment>& all_edges) const;

  /// Rasterises the region by scanlines. It calls visit(row, from, to), in order, for each span of the line y = first +
  /// row * pitch that is inside.
  void scan(double first, double pitch, const std::function<void(int64_t, double, double)>& visit) const;
  /// Calls visit(column, row) for each cell whose centre is inside. A cell's side is 2^cell_bits fixed-point units.
  template <class Visit>
  void for_each_cell(int cell_bits, const Visit& visit) const {
    const double side = 1 << cell_bits;
    scan(side / 2, side, [&](int64_t row, double from, double to) {
      for (auto x = static_cast<int32_t>(std::ceil(from / side - 0.5)); (x + 0.5) * side < to; ++x)
        visit(x, static_cast<int32_t>(row));
    });
  }
};

/// This index answers many point-in-polygon queries about one region. It sorts the edges into horizontal bands, and
/// tests only those near the point.
class RegionIndex {
 public:
  explicit RegionIndex(const Region& region);
  [[nodiscard]] bool contains(Point p) const;

 private:
  /// A cluster is a run of a band's edges with no gap between them along x. Each gap between clusters is inside or
  /// outside over the band's whole height.
  struct Cluster {
    int32_t right;
    uint32_t first;
    uint32_t count;
    bool inside_beyond;
  };
  struct Band {
    std::vector<Segment> edges;
    std::vector<Cluster> clusters;  ///< They are ordered from left to right.
  };
  static void gather(Band& band, int32_t y);

  int32_t bottom_;
  std::vector<Band> bands_;
};

}  // namespace crowdsim
