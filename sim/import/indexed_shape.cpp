#include "sim/import/indexed_shape.h"

namespace crowdsim {
namespace {

/// This is one pass of the Sutherland-Hodgman algorithm. It keeps the side of `limit` that has the sign of `side`.
Path on_side(const Path& ring, double Position::* axis, double limit, double side) {
  Path kept;
  for (size_t i = 0; i < ring.size(); ++i) {
    const Position a = ring[i];
    const Position b = ring[(i + 1) % ring.size()];
    const bool inside = (a.*axis - limit) * side >= 0;
    if (inside) kept.push_back(a);
    if (inside == ((b.*axis - limit) * side >= 0)) continue;
    const double t = (limit - a.*axis) / (b.*axis - a.*axis);
    kept.push_back({std::lerp(a.x, b.x, t), std::lerp(a.y, b.y, t)});
    kept.back().*axis = limit;
  }
  return kept;
}

}  // namespace

IndexedRing::IndexedRing(Path ring) : ring_(std::move(ring)) {
  std::vector<Box> boxes(ring_.size());
  for (size_t i = 0; i < ring_.size(); ++i) {
    boxes[i].add(ring_[i]);
    boxes[i].add(ring_[(i + 1) % ring_.size()]);
  }
  edges_ = BoundsTree(boxes);
}

Path IndexedRing::within(const Box& window) const {
  // A stretch whose bounds miss the window winds round it as its chord does.
  Path path;
  edges_.visit(window, [&](size_t first, bool /*meets*/) { path.push_back(ring_[first]); });
  for (const auto axis : {&Position::x, &Position::y})
    path = on_side(on_side(path, axis, window.low.*axis, 1), axis, window.high.*axis, -1);
  return path;
}

bool IndexedRing::covers(const Box& window) const {
  return area_inside(within(window)) > (1 - 1e-12) * window.width() * window.height();
}

IndexedShape::IndexedShape(std::vector<Shape> parts) : parts_(std::move(parts)) {
  std::vector<Box> boxes;
  for (size_t part = 0; part < parts_.size(); ++part) {
    for (Path& ring : parts_[part].rings()) {
      boxes.push_back(box_of(ring));
      rings_.emplace_back(std::move(ring));
      part_of_.push_back(part);
    }
  }
  index_ = BoxIndex(boxes);
}

double IndexedShape::area() const {
  double sum = 0;
  for (const Shape& part : parts_) sum += part.area();
  return sum;
}

Shape IndexedShape::near(const Box& window) const {
  // A clipped ring has to be repaired, which costs more than a short one does whole.
  constexpr size_t kLongestWhole = 128;
  const Box padded = window.grown(0.01);
  std::map<size_t, std::vector<Path>> polygons;
  for (const size_t i : index_.meeting(padded)) {
    const IndexedRing& ring = rings_[i];
    polygons[part_of_[i]].push_back(ring.path().size() > kLongestWhole ? ring.within(padded) : ring.path());
  }
  std::vector<Shape> shapes;
  shapes.reserve(polygons.size());
  size_t repairs = 0;
  for (const auto& [part, rings] : polygons) shapes.push_back(Shape::mended(rings, repairs));
  return Shape::united(shapes);
}

}  // namespace crowdsim
