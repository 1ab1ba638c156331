#include "sim/nav/raster.h"

#include <tbb/parallel_for.h>

#include <algorithm>

namespace crowdsim {
namespace {

constexpr float kClearanceUnit = kWallReach / 255;
/// Walls raise the cost within this many metres of a body's edge, up to a factor of 1 + kWallCost at touch.
/// A wider strip would pull everyone to the middle of a narrow door, where real people walk two abreast.
constexpr float kComfort = 0.15F;
constexpr float kWallCost = 0.2F;
/// Up to this cell size, the free space on both sides of a wall cannot share a cell.
constexpr float kFineCell = 0.25F;

template <class Work>
void for_all(uint32_t cells, const Work& work) {
  tbb::parallel_for(tbb::blocked_range<uint32_t>(0, cells, 1 << 14), [&](const auto& range) {
    for (uint32_t cell = range.begin(); cell < range.end(); ++cell) work(cell);
  });
}

void scan_cells(const Region& region, int cell_bits, const std::function<void(int32_t, int32_t)>& visit) {
  const double side = 1 << cell_bits;
  region.scan(side / 2, side, [&](int64_t row, double from, double to) {
    for (auto x = static_cast<int32_t>(std::ceil(from / side - 0.5)); (x + 0.5) * side < to; ++x) {
      visit(x, static_cast<int32_t>(row));
    }
  });
}

struct Interval {
  float low = INFINITY;
  float high = -INFINITY;
};

/// The part of the x axis within `radius` of the segment from a to b. That set is convex, and its outline lies on two
/// circles and two parallels, so its ends are the outermost crossings of those.
Interval within(Vec a, Vec b, float radius) {
  Interval span;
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

/// A line of `size` metres from `start`, towards east or north, and its stretches within `radius` of a wall.
class Probe {
 public:
  Probe(const WallView& walls, Point start, bool north, float size, float radius) : size_(size) {
    thread_local std::vector<Interval> storage;
    storage.clear();
    blocked_ = &storage;
    const auto turned = [&](Point p) { return north ? Vec{(p - start).y, (p - start).x} : p - start; };
    const int pieces = static_cast<int>(std::ceil(size / kWallReach));  // each within reach of its middle's list
    for (int piece = 0; piece < pieces; ++piece) {
      const float along = (static_cast<float>(piece) + 0.5F) * size / static_cast<float>(pieces);
      const WallList list = walls.near(start + (north ? Vec{0, along} : Vec{along, 0}));
      for (uint32_t entry = list.begin; entry < list.end; ++entry) {
        const Segment wall = walls.segment(entry);
        const Interval span = within(turned(wall.a), turned(wall.b), radius);
        if (span.low <= size && span.high >= 0) storage.push_back(span);
      }
    }
  }

  [[nodiscard]] bool wholly_free() const { return blocked_->empty(); }
  [[nodiscard]] bool partly_free() const {
    std::ranges::sort(*blocked_, {}, &Interval::low);
    float covered = 0;
    for (const Interval span : *blocked_) {
      if (span.low > covered) return true;
      covered = std::max(covered, span.high);
    }
    return covered < size_;
  }

 private:
  float size_;
  std::vector<Interval>* blocked_;
};

}  // namespace

Raster::Raster(const Plan& plan, int cell_bits)
    : tiles_(plan.extent(), cell_bits), cell_size_(static_cast<float>(1 << cell_bits) * kMetresPerLattice) {
  scan_cells(plan.walkable(), cell_bits, [&](int32_t x, int32_t y) {
    const uint32_t cell = tiles_.add(x, y);
    if (cell >= clearances_.size()) clearances_.resize(tiles_.cells());
    clearances_[cell] = 1;
  });
  const WallView walls = plan.walls().view();
  for_all(tiles_.cells(), [&](uint32_t cell) {
    if (walkable(cell))
      clearances_[cell] = static_cast<uint8_t>(std::ceil(clearance(walls, centre(cell)) / kWallReach * 255));
  });
  sight_ = link([&](uint32_t cell, unsigned direction) {
    return static_cast<float>(clearances_[cell] - 1) * kClearanceUnit > cell_size_ ||
           Probe(walls, centre(cell), direction != 0, cell_size_, 1e-4F).wholly_free();
  });
}

Point Raster::centre(uint32_t cell) const {
  const Point at = tiles_.coordinates(cell);
  return tiles_.view().centre(at.x, at.y);
}

template <class Open>
std::vector<Links> Raster::link(const Open& open) const {
  std::vector<Links> forward(tiles_.cells());
  for_all(tiles_.cells(), [&](uint32_t cell) {
    if (!walkable(cell)) return;
    for (const unsigned direction : {0U, 2U}) {
      if (walkable(neighbour(cell, direction)) && open(cell, direction)) forward[cell] |= 1U << direction;
    }
  });
  std::vector<Links> axes(tiles_.cells());
  for_all(tiles_.cells(), [&](uint32_t cell) {
    if (!walkable(cell)) return;
    axes[cell] = forward[cell];
    for (const unsigned back : {4U, 6U}) {
      const uint32_t other = neighbour(cell, back);
      if (other != kNone && linked(forward[other], back - 4)) axes[cell] |= 1U << back;
    }
  });
  return with_diagonals(axes);
}

std::vector<Links> Raster::with_diagonals(const std::vector<Links>& axes) const {
  std::vector<Links> all = axes;
  for_all(tiles_.cells(), [&](uint32_t cell) {
    for (unsigned d = 0; d < 8; d += 2) {
      if (!linked(axes[cell], d) || !linked(axes[cell], d + 2)) continue;
      if (linked(axes[neighbour(cell, d)], d + 2) && linked(axes[neighbour(cell, d + 2)], d)) all[cell] |= 2U << d;
    }
  });
  return all;
}

Passages Raster::passages(const WallView& walls, float radius) const {
  Passages result{radius, {}, std::vector<uint16_t>(tiles_.cells())};
  for_all(tiles_.cells(), [&](uint32_t cell) {
    const float free = static_cast<float>(clearances_[cell]) * kClearanceUnit - radius;
    const float nearness = std::clamp(1 - free / kComfort, 0.F, 1.5F);
    result.costs[cell] = static_cast<uint16_t>(kCellCost * (1 + kWallCost * nearness * nearness));
  });
  const float body = radius - 1e-4F;  // a gap of exactly the body's width is open
  const float half = cell_size_ / 2;
  result.links = link([&](uint32_t cell, unsigned direction) {
    if (!linked(sight_[cell], direction)) return false;
    if (static_cast<float>(clearances_[cell] - 1) * kClearanceUnit > radius + cell_size_) return true;
    const bool north = direction != 0;
    if (cell_size_ > kFineCell) return Probe(walls, centre(cell), north, cell_size_, body).wholly_free();
    // Asking whether the body fits anywhere on the common border, rather than at the centres, opens every gap
    // that it can pass, at any angle and offset to the grid.
    return Probe(walls, centre(cell) + (north ? Vec{-half, half} : Vec{half, -half}), !north, cell_size_, body)
        .partly_free();
  });
  return result;
}

void Raster::for_each_cell(const Region& region, const std::function<void(uint32_t)>& visit) const {
  const auto view = tiles_.view();
  scan_cells(region, view.cell_bits, [&](int32_t x, int32_t y) {
    if (const uint32_t cell = view.cell(x, y); walkable(cell)) visit(cell);
  });
}

}  // namespace crowdsim
