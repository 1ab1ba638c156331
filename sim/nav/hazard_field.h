// These are the hazards, such as smoke, as the step reads them: where each has spread, and what it does to speed and
// sight.
#pragma once
#include "sim/geometry/segment.h"
#include "sim/nav/tile.h"

namespace crowdsim {

/// This describes one hazard.
struct HazardView {
  const uint32_t* onsets = nullptr;  ///< For each route cell, this holds the tick at which the hazard came, or 0.
  const uint32_t* cells = nullptr;   ///< It has reached these cells, in this order.
  uint32_t reached = 0;
  Point low;  ///< `low` and `high` bound the cells that it has reached.
  Point high;
  float build_up = 0;  ///< It gains this fraction of its full strength in each tick.
  float slowing = 0;   ///< At full strength, people lose this fraction of their speed.
  float dimming = 0;   ///< This is one over the visibility in metres at full strength.

  [[nodiscard]] CROWDSIM_HOST_DEVICE bool near(Point from, Point to, float distance) const {
    const Vec gap = max_corner(low, min_corner(from, to)) - min_corner(high, max_corner(from, to));
    return reached > 0 && gap.x < distance && gap.y < distance;
  }
};

/// This gives the combined effect of all hazards at one tick.
struct HazardField {
  const HazardView* hazards = nullptr;
  uint32_t count = 0;
  TileView<kRouteTileBits> tiles;
  GridView grid;
  Point extent;
  uint32_t tick = 0;

  /// Returns the strength of a hazard at `p`, from 0 to 1.
  [[nodiscard]] CROWDSIM_HOST_DEVICE float strength(const HazardView& hazard, Point p) const {
    if (p.x < 0 || p.y < 0 || p.x >= extent.x || p.y >= extent.y) return 0;
    const uint32_t cell = tiles.cell_at(p);
    const uint32_t onset = cell == kNone ? 0 : hazard.onsets[cell];
    return onset == 0 ? 0 : minimum(to_float(static_cast<int32_t>(tick - onset) + 1) * hazard.build_up, 1.F);
  }

  /// Returns the factor by which the hazards scale the speed at `p`.
  [[nodiscard]] CROWDSIM_HOST_DEVICE float pace(Point p) const {
    float pace = 1;
    for (uint32_t i = 0; i < count; ++i) {
      if (hazards[i].near(p, p, 1)) pace *= mul_add(-hazards[i].slowing, strength(hazards[i], p), 1.F);
    }
    return pace;
  }

  /// Returns whether one can see along `ray`, by ray marching. Each half metre uses up its fraction of the visibility
  /// there.
  [[nodiscard]] CROWDSIM_HOST_DEVICE bool clear(Segment ray) const {
    float depth = 0;
    for (uint32_t i = 0; i < count; ++i) {
      if (!hazards[i].near(ray.a, ray.b, 1)) continue;
      const float distance = length(ray.b - ray.a);
      const int32_t samples = static_cast<int32_t>(2 * distance) + 1;
      for (int32_t sample = 0; sample < samples && depth <= 1; ++sample) {
        const Point at = point_on(ray, (to_float(sample) + 0.5F) / to_float(samples));
        depth = mul_add(strength(hazards[i], at), hazards[i].dimming * distance / to_float(samples), depth);
      }
    }
    return depth <= 1;
  }
};

}  // namespace crowdsim
