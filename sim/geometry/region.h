#pragma once
#include <functional>
#include <vector>

#include "sim/geometry/walls.h"

namespace crowdsim {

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
  /// Calls visit(column, row) for each cell of 2^cell_bits lattice units whose centre is inside.
  template <class Visit>
  void for_each_cell(int cell_bits, const Visit& visit) const {
    const double side = 1 << cell_bits;
    scan(side / 2, side, [&](int64_t row, double from, double to) {
      for (auto x = static_cast<int32_t>(std::ceil(from / side - 0.5)); (x + 0.5) * side < to; ++x)
        visit(x, static_cast<int32_t>(row));
    });
  }
};

/// Answers many "is it inside?" questions about one region, testing only edges near the point.
class RegionIndex {
 public:
  explicit RegionIndex(const Region& region);
  [[nodiscard]] bool contains(Point p) const;

 private:
  /// Edges of one band with no gap between them along x. A gap is inside or outside over the band's whole height.
  struct Cluster {
    int32_t right;
    uint32_t first;
    uint32_t count;
    bool inside_beyond;
  };
  struct Band {
    std::vector<Segment> edges;
    std::vector<Cluster> clusters;  ///< From left to right.
  };
  static void gather(Band& band, int32_t y);

  int32_t bottom_;
  std::vector<Band> bands_;
};

}  // namespace crowdsim
