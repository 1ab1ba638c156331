// Solves the eikonal equation |grad T| = cost on eight neighbours. A front may enter a cell from anywhere on the line
// between an axis neighbour and the diagonal one beside it, so routes run at any angle. The update is a monotone
// function of integers: it has one fixed point, whatever the order in which cells are visited.
#include "sim/nav/field.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <deque>
#include <numbers>

namespace crowdsim {
namespace {

/// The time at a cell, from the times at an axis neighbour and at a diagonal neighbour next to that.
uint64_t arrival_time(uint32_t axis, uint32_t diagonal, uint32_t cost) {
  if (diagonal >= axis) return uint64_t{axis} + cost;
  const double lead = axis - diagonal;
  const double square = static_cast<double>(cost) * cost;
  if (2 * lead * lead >= square) return diagonal + static_cast<uint64_t>(std::lrint(cost * std::numbers::sqrt2));
  return axis + static_cast<uint64_t>(std::lrint(std::sqrt(square - lead * lead)));
}

int32_t arrow_along(Vec way) {
  const Vec direction = unit(way);
  return pack_pair(rounded_product(direction.x, kArrowLength), rounded_product(direction.y, kArrowLength)) & ~kNearExit;
}

Vec step_towards(unsigned direction) { return {to_float(kSteps[direction % 8].x), to_float(kSteps[direction % 8].y)}; }

class Solver {
 public:
  Solver(const Raster& raster, const Passages& passages)
      : raster_(raster),
        passages_(passages),
        field_{std::vector<uint32_t>(raster.tiles().cells(), kNone), std::vector<int32_t>(raster.tiles().cells())} {}

  Field solve(const std::vector<const Region*>& exits) && {
    for (const Region* exit : exits) {
      raster_.for_each_cell(*exit, [&](uint32_t cell) { lower(cell, 0); });
    }
    march();
    tbb::parallel_for(tbb::blocked_range<uint32_t>(0, raster_.tiles().cells(), 1 << 14), [&](const auto& range) {
      for (uint32_t cell = range.begin(); cell < range.end(); ++cell) point_downhill(cell);
    });
    lead_strays_back();
    for (const Region* exit : exits) mark(*exit);
    return std::move(field_);
  }

 private:
  // An update adds at least kCellCost / sqrt(2) to the times it uses, so cells within one bucket cannot lower each
  // other, and a ring of buckets replaces the heap of fast marching.
  static constexpr uint32_t kBucketWidth = kCellCost / 2;
  static constexpr uint32_t kBuckets = 64;
  static_assert(kBucketWidth * kBuckets > 1.5 * UINT16_MAX);

  void lower(uint32_t cell, uint64_t time) {
    uint32_t& known = field_.times[cell];
    if (time >= known) return;
    if (known == kNone || time / kBucketWidth != known / kBucketWidth) {
      buckets_[time / kBucketWidth % kBuckets].push_back(cell);
      ++queued_;
    }
    known = static_cast<uint32_t>(time);
  }

  /// The neighbours' indices and times; kNone for the time of one that is not linked.
  struct Around {
    std::array<uint32_t, 8> cells;
    std::array<uint32_t, 8> times;
  };
  [[nodiscard]] Around around(uint32_t cell) const {
    Around result{};
#pragma GCC unroll 8
    for (unsigned d = 0; d < 8; ++d) {
      result.cells[d] = raster_.neighbour(cell, d);
      result.times[d] = linked(passages_.links[cell], d) ? field_.times[result.cells[d]] : kNone;
    }
    return result;
  }

  void march() {
    for (uint32_t bucket = 0; queued_ > 0; ++bucket) {
      std::vector<uint32_t>& cells = buckets_[bucket % kBuckets];
      for (const uint32_t cell : cells) {
        if (field_.times[cell] / kBucketWidth == bucket) spread_from(cell);
      }
      queued_ -= cells.size();
      cells.clear();
    }
  }

  void spread_from(uint32_t cell) {
    const uint32_t time = field_.times[cell];
    const Links links = passages_.links[cell];
    const Around near = around(cell);
#pragma GCC unroll 8
    for (unsigned d = 0; d < 8; ++d) {
      if (!linked(links, d) || near.times[d] <= time) continue;
      const uint32_t cost = passages_.costs[near.cells[d]];
      if (d % 2 == 1) {
        lower(near.cells[d], arrival_time(kNone, time, cost));
        continue;
      }
      // This cell's neighbours to the left and right are diagonal neighbours of the cell ahead.
      const uint32_t left = linked(links, d + 1) ? near.times[(d + 2) % 8] : kNone;
      const uint32_t right = linked(links, d + 7) ? near.times[(d + 6) % 8] : kNone;
      lower(near.cells[d], arrival_time(time, std::min(left, right), cost));
    }
  }

  /// The arrow points to where the front came from.
  void point_downhill(uint32_t cell) {
    if (field_.times[cell] == kNone || field_.times[cell] == 0) return;
    const Around near = around(cell);
    const uint32_t cost = passages_.costs[cell];
    uint64_t earliest = UINT64_MAX;
    Vec way;
    for (unsigned d = 0; d < 8; d += 2) {
      const bool left = near.times[d + 1] <= near.times[(d + 7) % 8];
      const uint32_t diagonal = near.times[(d + (left ? 1 : 7)) % 8];
      if (std::min(near.times[d], diagonal) >= field_.times[cell]) continue;
      const uint64_t time = arrival_time(near.times[d], diagonal, cost);
      if (time >= earliest) continue;
      earliest = time;
      const float lead = diagonal < near.times[d] ? static_cast<float>(near.times[d] - diagonal) : 0;
      const float sine = std::min(lead / static_cast<float>(cost), std::numbers::sqrt2_v<float> / 2);
      way = step_towards(d) * std::sqrt(1 - sine * sine) + step_towards(d + (left ? 2 : 6)) * sine;
    }
    field_.arrows[cell] = arrow_along(way);
  }

  /// Pressure squeezes people into places where their body does not fit. Those cells point to the nearest cell with
  /// a route, and count as having one if they are no more than the strip along a wall.
  void lead_strays_back() {
    const std::vector<Links>& sight = raster_.sight();
    const auto strip = static_cast<uint32_t>(1.5F * passages_.radius / raster_.cell_size()) + 1;
    std::deque<std::pair<uint32_t, uint32_t>> queue;  // cell, steps from a route
    for (uint32_t cell = 0; cell < sight.size(); ++cell) {
      if (field_.times[cell] != kNone && sight[cell] != passages_.links[cell]) queue.emplace_back(cell, 0);
    }
    for (; !queue.empty(); queue.pop_front()) {
      const auto [cell, steps] = queue.front();
      for (const unsigned d : {0U, 2U, 4U, 6U, 1U, 3U, 5U, 7U}) {
        if (!linked(sight[cell], d)) continue;
        const uint32_t stray = raster_.neighbour(cell, d);
        if (field_.times[stray] != kNone || field_.arrows[stray] != 0) continue;
        const Vec onward = steps == 0 ? unpack_pair(field_.arrows[cell]) * (0.9F / kArrowLength) : Vec{};
        field_.arrows[stray] = arrow_along(unit(step_towards(d + 4)) + onward);
        if (steps < strip && passages_.links[stray] == 0 && field_.times[cell] < kNone - kCellCost) {
          field_.times[stray] = field_.times[cell] + kCellCost;
        }
        queue.emplace_back(stray, steps + 1);
      }
    }
  }

  void mark(const Region& exit) {
    raster_.for_each_cell(exit, [&](uint32_t cell) {
      field_.arrows[cell] |= kNearExit;
      for (unsigned d = 0; d < 8; ++d) {
        const uint32_t beside = raster_.neighbour(cell, d);
        if (beside != kNone && field_.arrows[beside] != 0) field_.arrows[beside] |= kNearExit;
      }
    });
  }

  const Raster& raster_;
  const Passages& passages_;
  Field field_;
  std::array<std::vector<uint32_t>, kBuckets> buckets_;
  size_t queued_ = 0;
};

}  // namespace

Field solve_field(const Raster& raster, const Passages& passages, const std::vector<const Region*>& exits) {
  return Solver(raster, passages).solve(exits);
}

}  // namespace crowdsim
