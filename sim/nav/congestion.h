// How a crowd raises the cost of the floor that it stands on. People are counted onto the corners of a coarse grid,
// and the counts are smoothed over time.
//
// Walking with a jam costs the time that its people are measured to lose. Walking across or against their headings
// costs several times that. This steers people clear of oncoming streams, and keeps those who have joined a queue in it.
#pragma once
#include "sim/core/atomic.h"
#include "sim/model/person.h"
#include "sim/nav/cell.h"
#include "sim/world/tiles.h"

namespace crowdsim {

inline constexpr int kThrongTileBits = 3;

/// The people round a corner, in kPerson.
struct Throng {
  static constexpr float kPerson = 1024;
  int32_t people = 0;
  int32_t held = 0;  ///< Each weighted by the share of their desired speed that they lose.
  int32_t heading_x = 0;
  int32_t heading_y = 0;
  bool operator==(const Throng&) const = default;
};

/// The share of corner `i` of a block, counted row by row, in a place from (0, 0) to (1, 1) within it.
CROWDSIM_SHARED float corner_weight(int32_t i, Vec within) {
  return (i % 2 == 0 ? 1 - within.x : within.x) * (i / 2 == 0 ? 1 - within.y : within.y);
}

/// A Toll before rounding, in costs of open floor.
struct Crowding {
  float extra = 0;
  Vec lean;  ///< Times `extra`.

  CROWDSIM_SHARED Crowding towards(const Crowding& other, float share) const {
    return {mul_add(other.extra - extra, share, extra), lean + (other.lean - lean) * share};
  }
  [[nodiscard]] CROWDSIM_SHARED Toll toll() const {
    const float scale = 128 / greater(extra, 1e-3F);
    return static_cast<Toll>(rounded_product(extra, kCellCost / 2.F) | (rounded_product(lean.x, scale) & 0xFF) << 16 |
                             rounded_product(lean.y, scale) << 24);
  }
};

struct CongestionView {
  TileView<kThrongTileBits> corners;  ///< Corner (x, y) is the low one of that cell.
  int32_t block_bits = 0;             ///< One of those cells has 2^block_bits route cells a side.
  uint32_t count = 0;
  const float* per_area = nullptr;  ///< Per corner: turns Throng::people into a density.
  float renewal = 0;                ///< The share of a new count in the smoothed one.
  Throng* counted = nullptr;        ///< Zero between counts.
  Throng* smoothed = nullptr;
  Toll* tolls = nullptr;  ///< Per route cell.

  CROWDSIM_SHARED void add(const Body& body, const Mind& mind) const {
    if (is_gone(body)) return;
    const Vec heading = heading_of(body);
    const float desired = greater(to_float(mind.speed) * kVelocityUnit, 0.1F);
    const float held = saturated(1 - dot(velocity_of(body), heading) / desired);
    const int32_t side = 1 << corners.cell_bits;
    const Vec within = Vec{to_float(body.x & (side - 1)), to_float(body.y & (side - 1))} * (1 / to_float(side));
for (int32_t i = 0; i < 4; ++i) {
      const uint32_t corner = corners.cell((body.x >> corners.cell_bits) + i % 2, (body.y >> corners.cell_bits) + i / 2);
      if (corner == kNone) continue;
      const float weight = corner_weight(i, within) * Throng::kPerson;
      const auto put = [&](int32_t& sum, float value) {
        atomic_add(reinterpret_cast<uint32_t*>(&sum), static_cast<uint32_t>(rounded_product(weight, value)));
      };
      put(counted[corner].people, 1);
      put(counted[corner].held, held);
      put(counted[corner].heading_x, heading.x);
      put(counted[corner].heading_y, heading.y);
    }
  }

  /// For each corner, once everyone has been added.
  CROWDSIM_SHARED void smooth(uint32_t corner) const {
    const auto mix = [&](int32_t old, int32_t now) {
      return static_cast<int32_t>(mul_add(to_float(now - old), renewal, to_float(old)));
    };
    const Throng old = smoothed[corner];
    const Throng now = counted[corner];
    smoothed[corner] = {mix(old.people, now.people), mix(old.held, now.held), mix(old.heading_x, now.heading_x),
                        mix(old.heading_y, now.heading_y)};
    counted[corner] = {};
  }

  [[nodiscard]] CROWDSIM_SHARED Crowding crowding(int32_t x, int32_t y) const {
    const uint32_t corner = corners.cell(x, y);
    if (corner == kNone) return {};
    const Throng throng = smoothed[corner];
    const float people = to_float(throng.people);
    const float density = people * per_area[corner];
    if (density <= kSparse) return {};
    const float held = to_float(throng.held);
    const float delay = lesser(held / greater(people - held, 1.F), kMostDelay) * saturated((density - kDense) / kRamp);
    const float extra = delay * (1 / (1 - kMostLean)) + kPerStream * lesser(density - kSparse, kRamp);
    const Vec heading = capped(Vec{to_float(throng.heading_x), to_float(throng.heading_y)} * (1 / people), 1);
    return {extra, heading * (-kMostLean * extra)};
  }

  /// How far across its block the centre of a route cell in this column or row is.
  [[nodiscard]] CROWDSIM_SHARED float share(int32_t cell) const {
    return (to_float(cell & ((1 << block_bits) - 1)) + 0.5F) / to_float(1 << block_bits);
  }

  // Densities are per m^2. Nothing counts below kSparse; delay counts from kDense on, and in full kRamp above that.
  static constexpr float kSparse = 0.4F;
  static constexpr float kDense = 1;
  static constexpr float kRamp = 1.5F;
  /// The cap makes the depths of a jam cost the same all over, so that nobody hunts for a better place in it.
  static constexpr float kMostDelay = 9;
  static constexpr float kPerStream = 0.4F;
};

}  // namespace crowdsim
