// Congestion raises the cost of the floor on which a crowd stands, much as in continuum crowds. People are splatted
// bilinearly onto the corners of a coarse density grid, but not through walls, and the counts are smoothed
// exponentially over time.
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

/// A node sums the people round one corner of the density grid. One whole person counts as kPerson.
struct DensityNode {
  static constexpr float kPerson = 1024;
  int32_t people = 0;
  int32_t held = 0;  ///< Here each person is weighted by the fraction of their desired speed that they lose.
  int32_t heading_x = 0;
  int32_t heading_y = 0;
  bool operator==(const DensityNode&) const = default;
};

/// This is a CongestionCost before rounding, in multiples of the cost of open floor.
struct Crowding {
  float extra = 0;
  Vec anisotropy;  ///< It is already multiplied by `extra`.

  [[nodiscard]] CROWDSIM_HOST_DEVICE CongestionCost congestion_cost() const {
    const float scale = 128 / maximum(extra, 1e-3F);
    return static_cast<CongestionCost>(rounded_product(extra, kCellCost / 8.F) |
                                       (rounded_product(anisotropy.x, scale) & 0xFF) << 16 |
                                       rounded_product(anisotropy.y, scale) << 24);
  }
};

/// This is a DensityGrid in the form that kernels read, with the counts and the costs that follow from them.
struct CongestionView {
  TileView<kDensityTileBits> corners;  ///< Corner (x, y) is the low corner of block (x, y).
  int32_t block_bits = 0;              ///< A block has 2^block_bits route cells along each side.
  TileView<kRouteTileBits> cells{};
  /// For each route cell, this has a bit for each corner of its block, row by row. A bit is set if no wall lies between
  /// the cell and that corner.
  const uint8_t* masks = nullptr;
  uint32_t count = 0;
  const float* per_area = nullptr;  ///< For each corner, this factor turns DensityNode::people into a density.
  float smoothing = 0;              ///< A new count makes up this fraction of the smoothed one.
  DensityNode* counted = nullptr;   ///< These are zero between counts.
  DensityNode* smoothed = nullptr;
  CongestionCost* congestion_costs = nullptr;  ///< There is one for each route cell.

  /// Returns corner `i` of the block that holds route cell `at`, or kNone.
  [[nodiscard]] CROWDSIM_HOST_DEVICE uint32_t corner(Point at, int32_t i) const {
    return corners.cell((at.x >> block_bits) + i % 2, (at.y >> block_bits) + i / 2);
  }

  /// Returns the bilinear weight of corner `i` for route cell `at`, normalised over the corners in `mask`.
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

  /// Adds one person to the counts. Many threads may do so at once.
  CROWDSIM_HOST_DEVICE void add(const Body& body, const Mind& mind) const {
    const Point at{body.x >> cells.cell_bits, body.y >> cells.cell_bits};
    const uint32_t cell = cells.cell(at.x, at.y);
    if (is_gone(body) || cell == kNone) return;
    const Vec heading = heading_of(body);
    const float desired = maximum(to_float(mind.speed) * kVelocityUnit, 0.1F);
    const float held = saturated(1 - dot(velocity_of(body), heading) / desired);
    for (int32_t i = 0; i < 4; ++i) {
      const float fraction = weight(at, masks[cell], i) * DensityNode::kPerson;
      if (fraction == 0) continue;
      const auto put = [&](int32_t& sum, float value) {
        atomic_add(reinterpret_cast<uint32_t*>(&sum), static_cast<uint32_t>(rounded_product(fraction, value)));
      };
      DensityNode& node = counted[corner(at, i)];
      put(node.people, 1);
      put(node.held, held);
      put(node.heading_x, heading.x);
      put(node.heading_y, heading.y);
    }
  }

  /// Blends a corner's new count into the smoothed one, and clears it. Call it for each corner once everyone has been
  /// added.
  CROWDSIM_HOST_DEVICE void smooth(uint32_t corner) const {
    const auto mix = [&](int32_t old, int32_t now) {
      return static_cast<int32_t>(mul_add(to_float(now - old), smoothing, to_float(old)));
    };
    const DensityNode old = smoothed[corner];
    const DensityNode now = counted[corner];
    smoothed[corner] = {mix(old.people, now.people), mix(old.held, now.held), mix(old.heading_x, now.heading_x),
                        mix(old.heading_y, now.heading_y)};
    counted[corner] = {};
  }

  [[nodiscard]] CROWDSIM_HOST_DEVICE Crowding crowding(uint32_t corner) const {
    if (corner == kNone) return {};
    const DensityNode node = smoothed[corner];
    const float people = to_float(node.people);
    const float density = people * per_area[corner];
    if (density <= kSparse) return {};
    const float held = to_float(node.held);
    const float delay = minimum(held / maximum(people - held, 1.F), kMostDelay) * saturated((density - kDense) / kRamp);
    const float extra = delay * (1 / (1 - kMostAnisotropy)) + kPerStream * minimum(density - kSparse, kRamp);
    const Vec heading = capped(Vec{to_float(node.heading_x), to_float(node.heading_y)} * (1 / people), 1);
    return {extra, heading * (-kMostAnisotropy * extra)};
  }

  /// Interpolates the congestion cost of route cell `at`. `crowding_at(i)` gives the crowding at corner `i` of its
  /// block.
  template <class CrowdingAt>
  [[nodiscard]] CROWDSIM_HOST_DEVICE CongestionCost congestion_cost(Point at, uint32_t mask,
                                                                    const CrowdingAt& crowding_at) const {
    Crowding sum;
    const auto take = [&](int32_t i) {
      const Crowding part = crowding_at(i);
      const float fraction = weight(at, mask, i);
      sum = {mul_add(part.extra, fraction, sum.extra), sum.anisotropy + part.anisotropy * fraction};
    };
    take(0);
    take(1);
    take(2);
    take(3);
    return sum.congestion_cost();
  }

  // These densities are in people per m^2. Nothing counts below kSparse. Delay starts to count at kDense, and counts in
  // full from kRamp above that.
  static constexpr float kSparse = 0.4F;
  static constexpr float kDense = 1;
  static constexpr float kRamp = 1.5F;
  /// This cap makes the depths of a jam cost the same all over, so that nobody hunts for a better position in it.
  static constexpr float kMostDelay = 20;
  static constexpr float kPerStream = 0.4F;
};

}  // namespace crowdsim
