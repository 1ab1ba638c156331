#include "sim/import/boxes.h"

#include <numeric>
#include <span>

namespace crowdsim {
namespace {

void sort_by_halves(const std::vector<Position>& centres, std::span<size_t> some) {
  if (some.size() < 2) return;
  Box spread;
  for (const size_t i : some) spread.add(centres[i]);
  const auto axis = spread.width() > spread.height() ? &Position::x : &Position::y;
  // The index breaks ties, so that every standard library gives the same halves.
  std::ranges::nth_element(some, some.begin() + std::ssize(some) / 2, [&](size_t a, size_t b) {
    return centres[a].*axis == centres[b].*axis ? a < b : centres[a].*axis < centres[b].*axis;
  });
  sort_by_halves(centres, some.first(some.size() / 2));
  sort_by_halves(centres, some.subspan(some.size() / 2));
}

}  // namespace

void Box::add(Position p) { add(Box{p, p}); }

void Box::add(const Box& other) {
  low = {std::min(low.x, other.low.x), std::min(low.y, other.low.y)};
  high = {std::max(high.x, other.high.x), std::max(high.y, other.high.y)};
}

bool Box::meets(const Box& other) const {
  return low.x <= other.high.x && other.low.x <= high.x && low.y <= other.high.y && other.low.y <= high.y;
}

bool Box::holds(const Box& other) const {
  return low.x <= other.low.x && other.high.x <= high.x && low.y <= other.low.y && other.high.y <= high.y;
}

Box box_of(const Path& path) {
  Box box;
  for (const Position p : path) box.add(p);
  return box;
}

Box box_of(const Shape& shape) {
  const auto [low, high] = shape.bounds();
  return {low, high};
}

double area_inside(const Path& ring) {
  double twice = 0;
  for (size_t i = 2; i < ring.size(); ++i)
    twice +=
        (ring[i - 1].x - ring[0].x) * (ring[i].y - ring[0].y) - (ring[i].x - ring[0].x) * (ring[i - 1].y - ring[0].y);
  return std::abs(twice) / 2;
}

std::vector<size_t> spatial_order(const std::vector<Box>& boxes) {
  std::vector<Position> centres;
  centres.reserve(boxes.size());
  for (const Box& box : boxes) centres.push_back(box.low.x <= box.high.x ? box.centre() : Position{});
  std::vector<size_t> order(boxes.size());
  std::iota(order.begin(), order.end(), 0);
  sort_by_halves(centres, order);
  return order;
}

BoundsTree::BoundsTree(const std::vector<Box>& boxes) {
  if (boxes.empty()) return;
  nodes_.resize(2 * boxes.size() - 1);
  build(boxes, 0, 0, boxes.size());
}

void BoundsTree::build(const std::vector<Box>& boxes, size_t node, size_t from, size_t to) {
  const size_t half = (to - from) / 2;
  if (half == 0) return nodes_[node].add(boxes[from]);
  build(boxes, node + 1, from, from + half);
  build(boxes, node + 2 * half, from + half, to);
  nodes_[node].add(nodes_[node + 1]);
  nodes_[node].add(nodes_[node + 2 * half]);
}

void BoundsTree::visit(const Box& window, const std::function<void(size_t, bool)>& visitor) const {
  if (!nodes_.empty()) descend(window, visitor, 0, 0, (nodes_.size() + 1) / 2);
}

void BoundsTree::descend(const Box& window, const std::function<void(size_t, bool)>& visitor, size_t node, size_t from,
                         size_t to) const {
  const size_t half = (to - from) / 2;
  if (const bool meets = nodes_[node].meets(window); !meets || half == 0) return visitor(from, meets);
  descend(window, visitor, node + 1, from, from + half);
  descend(window, visitor, node + 2 * half, from + half, to);
}

BoxIndex::BoxIndex(const std::vector<Box>& boxes) : order_(spatial_order(boxes)) {
  std::vector<Box> sorted;
  sorted.reserve(boxes.size());
  for (const size_t i : order_) sorted.push_back(boxes[i]);
  tree_ = BoundsTree(sorted);
}

std::vector<size_t> BoxIndex::meeting(const Box& window) const {
  std::vector<size_t> found;
  tree_.visit(window, [&](size_t i, bool meets) {
    if (meets) found.push_back(order_[i]);
  });
  std::ranges::sort(found);
  return found;
}

}  // namespace crowdsim
