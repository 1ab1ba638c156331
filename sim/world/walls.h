// Questions about the exact wall segments near a point, and the constraint that keeps everyone inside the plan.
#pragma once
#include "sim/world/tiles.h"

namespace crowdsim {

/// A cell lists every wall within this many metres of any of its points.
inline constexpr float kWallReach = 1;
/// No push brings a centre nearer to a wall than this. It exceeds half the diagonal of a default route cell, so the
/// centre of a person's cell is on their own side of even the thinnest wall.
inline constexpr float kWallSkin = 0.09F;
/// Nobody starts or ever is nearer than this: a thousand times the rounding error of a distance.
inline constexpr float kWallFloor = 0.002F;

inline constexpr int kWallTileBits = 3;

struct alignas(16) Segment {
  Point a;
  Point b;
};

/// A range of WallView::listed.
struct WallList {
  uint32_t begin = 0;
  uint32_t end = 0;
};

struct WallView {
  TileView<kWallTileBits> tiles;
  const uint32_t* starts = nullptr;  ///< Per cell, and one more: where its list begins.
  const uint32_t* listed = nullptr;  ///< Indices into `segments`.
  const Segment* segments = nullptr;
  const Segment* stretches = nullptr;  ///< Per segment: the ends of the nearly straight wall that it is part of.

  [[nodiscard]] CROWDSIM_SHARED WallList near(Point p) const {
    const uint32_t cell = tiles.cell_at(p);
    return cell == kNone ? WallList{} : WallList{starts[cell], starts[cell + 1]};
  }
  [[nodiscard]] CROWDSIM_SHARED Segment segment(uint32_t entry) const { return segments[listed[entry]]; }
};

/// From the nearest point of `wall` to `p`, in metres.
CROWDSIM_SHARED Vec away_from(const Segment& wall, Point p) {
  const Vec along = wall.b - wall.a;
  const Vec offset = p - wall.a;
  return offset - along * clamped(dot(offset, along) / dot(along, along), 0.F, 1.F);
}

struct WallContact {
  Vec normal;  ///< Points away from the wall.
  float distance = kWallReach;
  uint32_t segment = kNone;

  [[nodiscard]] CROWDSIM_SHARED bool in_reach() const { return segment != kNone; }
};

/// The nearest wall whose normal is more than 60 degrees from `other`; a zero `other` admits all.
CROWDSIM_SHARED WallContact nearest_wall(const WallView& walls, WallList list, Point p, Vec other = {}) {
  WallContact best;
  float least = kWallReach * kWallReach;
  for (uint32_t entry = list.begin; entry < list.end; ++entry) {
    const Vec away = away_from(walls.segment(entry), p);
    const float square = dot(away, away);
    const float along = greater(dot(away, other), 0.F);
    if (square < least && 4 * along * along <= square) {
      least = square;
      best.normal = away;
      best.segment = walls.listed[entry];
    }
  }
  if (best.in_reach()) {
    best.distance = square_root(least);
    best.normal = unit(best.normal);
  }
  return best;
}

/// The distance to the nearest wall, or kWallReach if that is less.
CROWDSIM_SHARED float clearance(const WallView& walls, Point p) {
  return nearest_wall(walls, walls.near(p), p).distance;
}

/// Laws feel the nearest wall and the nearest on another side, so a force does not depend on how finely a wall is
/// divided into segments.
struct NearWalls {
  WallContact first;
  WallContact second;
};

CROWDSIM_SHARED NearWalls near_walls(const WallView& walls, Point p) {
  const WallList list = walls.near(p);
  NearWalls near{nearest_wall(walls, list, p), {}};
  if (near.first.in_reach() && list.end - list.begin > 1) near.second = nearest_wall(walls, list, p, near.first.normal);
  return near;
}

/// Where a move from `p` ends, sliding along the walls that it meets.
///
/// A segment lies wholly behind the line through its nearest point, square to the direction to `p`. A move that stays
/// kWallFloor in front of that line for every segment in reach cannot touch one. The last loop checks this on the
/// rounded move, and refuses a move that fails, so the guarantee does not depend on how well the sliding converges.
CROWDSIM_SHARED Point slide(const WallView& walls, Point p, Vec move) {
  const WallList list = walls.near(p);
  for (int round = 0; round < 2; ++round) {
    for (uint32_t entry = list.begin; entry < list.end; ++entry) {
      const Vec away = away_from(walls.segment(entry), p);
      const Vec normal = unit(away);
      const float excess = -dot(move, normal) - greater(dot(away, normal) - kWallSkin, 0.F);
      if (excess > 0) move = move + normal * excess;
    }
  }
  const Point end = p + move;
  for (uint32_t entry = list.begin; entry < list.end; ++entry) {
    const Vec away = away_from(walls.segment(entry), p);
    if (dot(away + (end - p), unit(away)) < kWallFloor) return p;
  }
  return end;
}

}  // namespace crowdsim
