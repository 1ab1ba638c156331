// These are bounding boxes, and the trees that find those near a spot.
#pragma once
#include <algorithm>

#include "sim/geometry/shape.h"

namespace crowdsim {

/// A box bounds the positions that were added to it.
struct Box {
  Position low{HUGE_VAL, HUGE_VAL};
  Position high{-HUGE_VAL, -HUGE_VAL};

  void add(Position p);
  void add(const Box& other);
  [[nodiscard]] double width() const { return std::max(high.x - low.x, 0.0); }
  [[nodiscard]] double height() const { return std::max(high.y - low.y, 0.0); }
  /// Returns the length of the longer side.
  [[nodiscard]] double size() const { return std::max(width(), height()); }
  [[nodiscard]] Position centre() const { return {(low.x + high.x) / 2, (low.y + high.y) / 2}; }
  [[nodiscard]] Path corners() const { return {low, {high.x, low.y}, high, {low.x, high.y}}; }
  [[nodiscard]] Box grown(double by) const { return {{low.x - by, low.y - by}, {high.x + by, high.y + by}}; }
  [[nodiscard]] bool meets(const Box& other) const;
  [[nodiscard]] bool holds(const Box& other) const;
};

Box box_of(const Path& path);
Box box_of(const Shape& shape);

template <class Item>
std::vector<Box> boxes_of(const std::vector<Item>& items) {
  std::vector<Box> boxes;
  boxes.reserve(items.size());
  for (const Item& item : items) boxes.push_back(box_of(item));
  return boxes;
}

inline double length_between(Position a, Position b) { return std::hypot(a.x - b.x, a.y - b.y); }

/// Returns the area inside a ring, whichever way it winds.
double area_inside(const Path& ring);

/// Returns the indices of the boxes in the order of a k-d tree, so that each half of it is a half of the plane.
std::vector<size_t> spatial_order(const std::vector<Box>& boxes);

/// This is a bounding volume hierarchy over a sequence of boxes, in their order.
class BoundsTree {
 public:
  explicit BoundsTree(const std::vector<Box>& boxes = {});

  /// Calls visitor(i, true) for each box that meets the window, and visitor(i, false) for the first of each stretch
  /// whose common bounds miss it.
  void visit(const Box& window, const std::function<void(size_t, bool)>& visitor) const;

 private:
  void build(const std::vector<Box>& boxes, size_t node, size_t from, size_t to);
  void descend(const Box& window, const std::function<void(size_t, bool)>& visitor, size_t node, size_t from,
               size_t to) const;

  std::vector<Box> nodes_;  ///< They are in preorder.
};

/// An index finds the boxes that meet a window.
class BoxIndex {
 public:
  explicit BoxIndex(const std::vector<Box>& boxes = {});

  /// Returns their indices in rising order.
  [[nodiscard]] std::vector<size_t> meeting(const Box& window) const;

 private:
  std::vector<size_t> order_;
  BoundsTree tree_;
};

}  // namespace crowdsim
