#include "sim/nav/probe.h"

#include <algorithm>

namespace crowdsim {
namespace {

/// Returns the part of the x axis that is within `radius` of the segment from a to b. Those points form a capsule,
/// which is convex and is bounded by two circles and two parallel lines. The part's ends are therefore the outermost
/// crossings of those.
Probe::Interval within(Vec a, Vec b, float radius) {
  Probe::Interval span;
  const auto add = [&](float x) { span = {std::min(span.low, x), std::max(span.high, x)}; };
  for (const Vec end : {a, b}) {
    if (std::abs(end.y) > radius) continue;
    const float half = std::sqrt(radius * radius - end.y * end.y);
    add(end.x - half);
    add(end.x + half);
  }
  const Vec side = unit({a.y - b.y, b.x - a.x}) * radius;
  for (const Vec shift : {side, side * -1}) {
    const Vec from = a + shift;
    const Vec to = b + shift;
    if ((from.y > 0) != (to.y > 0)) add(from.x + (to.x - from.x) * from.y / (from.y - to.y));
  }
  return span;
}

}  // namespace

Probe::Probe(const WallView& walls, Point start, bool north, float size, float radius) : size_(size) {
  thread_local std::vector<Interval> intervals;
  intervals.clear();
  blocked_ = &intervals;
  const auto turned = [&](Point p) { return north ? Vec{(p - start).y, (p - start).x} : p - start; };
  // Each piece is so short that the wall list at its middle covers it.
  const int pieces = static_cast<int>(std::ceil(size / kWallReach));
  for (int piece = 0; piece < pieces; ++piece) {
    const float along = (static_cast<float>(piece) + 0.5F) * size / static_cast<float>(pieces);
    const WallList list = walls.near(start + (north ? Vec{0, along} : Vec{along, 0}));
    for (uint32_t entry = list.begin; entry < list.end; ++entry) {
      if (walls.is_door(entry) && walls.door_states[walls.door(entry)].shut == 0) continue;
      const Segment wall = walls.segment(entry);
      const Interval span = within(turned(wall.a), turned(wall.b), radius);
      if (span.low <= size && span.high >= 0) intervals.push_back(span);
    }
  }
}

bool Probe::partly_free() const {
  std::ranges::sort(*blocked_, {}, &Interval::low);
  float covered = 0;
  for (const Interval span : *blocked_) {
    if (span.low > covered) return true;
    covered = std::max(covered, span.high);
  }
  return covered < size_;
}

}  // namespace crowdsim
