// An overlay costs as much as both of its shapes, however little they overlap. These classes make a question about one
// spot of a large shape cost only as much as lies there.
#pragma once
#include "sim/import/boxes.h"

namespace crowdsim {

/// This is a ring with a tree over its edges.
class IndexedRing {
 public:
  explicit IndexedRing(Path ring);

  [[nodiscard]] const Path& path() const { return ring_; }
  /// Clips the ring to the window. The result may run along the window's edge and back.
  [[nodiscard]] Path within(const Box& window) const;
  [[nodiscard]] bool covers(const Box& window) const;

 private:
  Path ring_;
  BoundsTree edges_;
};

/// This is a set of polygons that do not overlap, with an index of their rings.
class IndexedShape {
 public:
  /// Each part is one polygon.
  explicit IndexedShape(std::vector<Shape> parts);

  [[nodiscard]] const std::vector<Shape>& parts() const { return parts_; }
  [[nodiscard]] double area() const;
  /// Returns a shape that is the same inside the window. Outside, it may be anything.
  [[nodiscard]] Shape near(const Box& window) const;
  [[nodiscard]] Shape intersection(const Shape& other) const { return near(box_of(other)).intersection(other); }
  [[nodiscard]] bool touches(const Shape& other) const { return near(box_of(other)).touches(other); }
  [[nodiscard]] bool contains(Position p) const { return near({p, p}).contains(p); }

 private:
  std::vector<Shape> parts_;
  std::vector<IndexedRing> rings_;  ///< Each part's outline is followed by its holes.
  std::vector<size_t> part_of_;
  BoxIndex index_;
};

}  // namespace crowdsim
