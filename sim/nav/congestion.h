// How a crowd raises the cost of the floor that it stands on. People are counted onto the corners of a coarse grid,
// other than those behind a wall, and the counts are smoothed over time.
//
// Walking with a jam costs the time that its people are measured to lose. Walking across or against their headings
// costs several times that. This steers people clear of oncoming streams, and keeps those who have joined a queue in
// it.
#pragma once
#include "sim/core/atomic.h"
#include "sim/geometry/tiles.h"
#include "sim/model/person.h"
#include "sim/nav/cell.h"

namespace crowdsim {

inline constexpr int kDensityTileBits = 3;

/// The people round a corner, in kPerson.
struct DensityNode {
  static constexpr float kPerson = 1024;
  int32_t people = 0;
  int32_t held = 0;  ///< Each weighted by the share of their desired speed that they lose.
  int32_t heading_x = 0;
  int32_t heading_y = 0;
  bool operator==(const DensityNode&) const = default;
};

/// A Toll before rounding, in costs of open floor.
struct Crowding {
  float extra = 0;
  Vec anisotropy;  ///< Times `extra`.

  [[nodiscard]] CROWDSIM_HOST_DEVICE CongestionCost congestion_cost() const {
    const float scale = 128 / maximum(extra, 1e-3F);
    return static_cast<CongestionCost>(rounded_product(extra, kCellCost / 8.F) |
                                       (rounded_product(anisotropy.x, scale) & 0xFF) << 16 |
                                       rounded_product(anisotropy.y, scale) << 24);
  }
};

struct CongestionView {
  TileView<kDensityTileBits> corners;  ///< Corner (x, y) is the low one of that cell.
  int32_t block_bits = 0;              ///< One of those cells has 2^block_bits route cells a side.
  TileView<kRouteTileBits> cells{};
  /// Per route cell: a bit for each corner of its block, row by row, that is on its side of the walls.
  const uint8_t* masks = nullptr;
  uint32_t count = 0;
  const float* per_area = nullptr;  ///< Per corner: turns DensityNode::people into a density.
  float renewal = 0;                ///< The share of a new count in the smoothed one.
  DensityNode* counted = nullptr;   ///< Zero between counts.
  DensityNode* smoothed = nullptr;
  CongestionCost* congestion_costs = nullptr;  ///< Per route cell.

  /// Corner `i` of the block that holds route cell `at`, or kNone.
  [[nodiscard]] CROWDSIM_HOST_DEVICE uint32_t corner(Point at, int32_t i) const {
    return corners.cell((at.x >> block_bits) + i % 2, (at.y >> block_bits) + i / 2);
  }

  /// The share of that corner in the cell: bilinear, among the corners in `mask`.
  [[nodiscard]] CROWDSIM_HOST_DEVICE float weight(Point at, uint32_t mask, int32_t i) const {
    const int32_t halves = 2 << block_bits;
    const auto part = [&](int32_t corner) {
      const auto along = [&](int32_t cell, bool high) {
        const int32_t within = (2 * cell + 1) & (halves - 1);
        return high ? within : halves - within;
      };
      return along(at.x, corner % 2 != 0) * along(at.y, corner / 2 != 0) * static_cast<int32_t>(mask >> corner & 1);
    };
    return to_float(part(i)) * (1 / to_float(maximum(part(0) + part(1) + part(2) + part(3), 1)));
  }

  CROWDSIM_HOST_DEVICE void add(const Body& body, const Mind& mind) const {
    const Point at{body.x >> cells.cell_bits, body.y >> cells.cell_bits};
    const uint32_t cell = cells.cell(at.x, at.y);
    if (is_gone(body) || cell == kNone) return;
    const Vec heading = heading_of(body);
    const float desired = maximum(to_float(mind.speed) * kVelocityUnit, 0.1F);
    const float held = saturated(1 - dot(velocity_of(body), heading) / desired);
    for (int32_t i = 0; i < 4; ++i) {
      const float share = weight(at, masks[cell], i) * DensityNode::kPerson;
      if (share == 0) continue;
      const auto put = [&](int32_t& sum, float value) {
        atomic_add(reinterpret_cast<uint32_t*>(&sum), static_cast<uint32_t>(rounded_product(share, value)));
      };
      DensityNode& density_node = counted[corner(at, i)];
      put(density_node.people, 1);
      put(density_node.held, held);
      put(density_node.heading_x, heading.x);
      put(density_node.heading_y, heading.y);
    }
  }

  /// For each corner, once everyone has been added.
  CROWDSIM_HOST_DEVICE void smooth(uint32_t corner) const {
    const auto mix = [&](int32_t old, int32_t now) {
      return static_cast<int32_t>(mul_add(to_float(now - old), renewal, to_float(old)));
    };
    const DensityNode old = smoothed[corner];
    const DensityNode now = counted[corner];
    smoothed[corner] = {mix(old.people, now.people), mix(old.held, now.held), mix(old.heading_x, now.heading_x),
                        mix(old.heading_y, now.heading_y)};
    counted[corner] = {};
  }

  [[nodiscard]] CROWDSIM_HOST_DEVICE Crowding crowding(uint32_t corner) const {
    if (corner == kNone) return {};
    const DensityNode density_node = smoothed[corner];
    const float people = to_float(density_node.people);
    const float density = people * per_area[corner];
    if (density <= kSparse) return {};
    const float held = to_float(density_node.held);
    const float delay = minimum(held / maximum(people - held, 1.F), kMostDelay) * saturated((density - kDense) / kRamp);
    const float extra = delay * (1 / (1 - kMostAnisotropy)) + kPerStream * minimum(density - kSparse, kRamp);
    const Vec heading =
        capped(Vec{to_float(density_node.heading_x), to_float(density_node.heading_y)} * (1 / people), 1);
    return {extra, heading * (-kMostAnisotropy * extra)};
  }

  /// For route cell `at`. `crowding_at(i)` gives that of a corner of its block.
  template <class CrowdingAt>
  [[nodiscard]] CROWDSIM_HOST_DEVICE CongestionCost congestion_cost(Point at, uint32_t mask,
                                                                    const CrowdingAt& crowding_at) const {
    Crowding sum;
    const auto take = [&](int32_t i) {
      const Crowding part = crowding_at(i);
      const float share = weight(at, mask, i);
      sum = {mul_add(part.extra, share, sum.extra), sum.anisotropy + part.anisotropy * share};
    };
    take(0);
    take(1);
    take(2);
    take(3);
    return sum.congestion_cost();
  }

  // Densities are per m^2. Nothing counts below kSparse; delay counts from kDense on, and in full kRamp above that.
  static constexpr float kSparse = 0.4F;
  static constexpr float kDense = 1;
  static constexpr float kRamp = 1.5F;
  /// The cap makes the depths of a jam cost the same all over, so that nobody hunts for a better place in it.
  static constexpr float kMostDelay = 20;
  static constexpr float kPerStream = 0.4F;
};

}  // namespace crowdsim
