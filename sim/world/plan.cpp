#include "sim/world/plan.h"

#include <fmt/format.h>

#include <algorithm>

#include "sim/error.h"

namespace crowdsim {
namespace {

constexpr double kLattice = kLatticePerMetre;
/// Empty metres round the plan, so that no search near an edge needs a bounds check.
constexpr int kMargin = 16;
constexpr double kLargestSide = 30'000;
/// An exit must hold a disc of this radius, in metres, and so the centre of a route cell.
constexpr double kExitCore = 0.09;

Position origin_for(const Shape& shape, const std::string& place) {
  const auto [low, high] = shape.bounds();
  if (std::max(high.x - low.x, high.y - low.y) > kLargestSide) {
    throw InputError(place,
                     fmt::format("the plan is {:.0f} x {:.0f} m, and the limit is {:.0f} m a side; is it in metres?",
                                 high.x - low.x, high.y - low.y, kLargestSide));
  }
  // Rounded to nearest, not down: plans often start at a whole number, and noise there must not move the origin.
  return {std::round(low.x) - kMargin, std::round(low.y) - kMargin};
}

bool before(Point a, Point b) { return a.x != b.x ? a.x < b.x : a.y < b.y; }

double cross(Point a, Point b, Point c) {
  return static_cast<double>(b.x - a.x) * (c.y - a.y) - static_cast<double>(b.y - a.y) * (c.x - a.x);
}

/// One form for all ways to write a ring: anticlockwise, from its least vertex, with no vertex that is not a corner.
std::vector<Point> canonical(const std::vector<Position>& written) {
  std::vector<Point> ring;
  ring.reserve(written.size() + 1);
  for (const Position p : written) {
    ring.push_back({static_cast<int32_t>(std::lround(p.x)), static_cast<int32_t>(std::lround(p.y))});
  }
  double turning = 0;
  for (size_t i = 2; i < ring.size(); ++i) turning += cross(ring[0], ring[i - 1], ring[i]);
  if (turning < 0) std::ranges::reverse(ring);
  std::ranges::rotate(ring, std::ranges::min_element(ring, before));
  ring.push_back(ring.front());

  const auto straight = [](Point a, Point b, Point c) {
    return std::abs(cross(a, b, c)) <= 1.5 * length(c - a) * kLattice;
  };
  std::vector<Point> corners;
  for (const Point p : ring) {
    while (corners.size() >= 2 && straight(corners[corners.size() - 2], corners.back(), p)) corners.pop_back();
    corners.push_back(p);
  }
  corners.pop_back();
  return corners;
}

Region region_of(const Shape& shape) {
  Region region;
  for (const auto& ring : shape.rings()) {
    if (auto corners = canonical(ring); corners.size() >= 3) region.rings.push_back(std::move(corners));
  }
  if (region.rings.empty()) return region;
  std::ranges::sort(region.rings, [](auto& a, auto& b) { return std::ranges::lexicographical_compare(a, b, before); });
  region.low = region.high = region.rings[0][0];
  for (const auto& ring : region.rings) {
    for (const Point p : ring) {
      region.low = {std::min(region.low.x, p.x), std::min(region.low.y, p.y)};
      region.high = {std::max(region.high.x, p.x), std::max(region.high.y, p.y)};
    }
  }
  region.area = shape.area() / (kLattice * kLattice);
  return region;
}

}  // namespace

Plan::Plan(const Text& wkt) : Plan(Shape::parse(wkt), wkt.place) {}

Plan::Plan(const Shape& shape, const std::string& place)
    : origin_(origin_for(shape, place)),
      shape_(on_lattice(shape)),
      walkable_(region_of(shape_)),
      extent_{walkable_.high.x + (kMargin << kLatticeBits), walkable_.high.y + (kMargin << kLatticeBits)},
      walls_(walkable_, walkable_.edges(), extent_) {
  if (walkable_.area < 0.1) {
    throw InputError(place, fmt::format("the walkable area is only {:.2g} m2; is the plan in metres?", shape.area()));
  }
}

Shape Plan::on_lattice(const Shape& shape) const {
  return shape.moved([&](Position p) { return Position{(p.x - origin_.x) * kLattice, (p.y - origin_.y) * kLattice}; },
                     1);
}

std::string Plan::wkt() const {
  // A tenth of a millimetre hides the lattice, so that a wall drawn at 8.3 is written as 8.3.
  const auto back = [&](Position p) { return Position{origin_.x + p.x / kLattice, origin_.y + p.y / kLattice}; };
  return shape_.moved(back, 1e-4).wkt(4);
}

std::optional<Point> Plan::to_lattice(Position p) const {
  const double x = std::round((p.x - origin_.x) * kLattice);
  const double y = std::round((p.y - origin_.y) * kLattice);
  if (x >= 0 && y >= 0 && x < extent_.x && y < extent_.y)
    return Point{static_cast<int32_t>(x), static_cast<int32_t>(y)};
  return std::nullopt;
}

Position Plan::to_user(Point p) const { return {origin_.x + p.x / kLattice, origin_.y + p.y / kLattice}; }

std::string Plan::describe(Point p) const {
  const Position user = to_user(p);
  return fmt::format("({:.2f}, {:.2f})", user.x, user.y);
}

Shape Plan::walkable_part(const Text& wkt, const std::string& what) const {
  const Shape written = Shape::parse(wkt);
  Shape part = on_lattice(written).intersection(shape_);
  if (!region_of(part).rings.empty()) return part;
  const auto [low, high] = written.bounds();
  throw InputError(
      wkt.place,
      fmt::format("{}, from ({:.2f}, {:.2f}) to ({:.2f}, {:.2f}), lies outside the walkable area, which spans {} to {}",
                  what, low.x, low.y, high.x, high.y, describe(walkable_.low), describe(walkable_.high)));
}

Region Plan::clip(const Text& wkt, const std::string& what) const { return region_of(walkable_part(wkt, what)); }

Region Plan::clip_exit(const Text& wkt, const std::string& what, double radius) const {
  const Shape exit = walkable_part(wkt, what);
  const Shape nearby = exit.grown((2 * radius + 4 * kExitCore) * kLattice).intersection(shape_);
  const Shape core = exit.grown(-kExitCore * kLattice).intersection(nearby.grown(-radius * kLattice));
  if (exit.parts_touching(core).parts() == exit.parts()) return region_of(exit);
  return region_of(exit.grown((radius + 2 * kExitCore) * kLattice).intersection(shape_).parts_touching(exit));
}

}  // namespace crowdsim
