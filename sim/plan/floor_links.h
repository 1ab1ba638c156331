// Where a stair meets a floor, for both back ends. A join is a line that is no wall on either sheet. Who crosses it
// moves to the same spot of the other sheet, and those near it meet whom they can see through it.
#pragma once
#include "sim/model/agent_input.h"

namespace crowdsim {

/// Stair speeds are given for someone who walks this fast on the level, in m/s.
inline constexpr float kUsualSpeed = 1.34F;

/// How fast people go on a stair, as seen from above.
struct Slope {
  Vec uphill;  ///< Zero on a floor.
  float up = kUsualSpeed;
  float down = kUsualSpeed;
  bool carries = false;  ///< Everyone goes at the same speed.
};

/// One side of a join.
struct Join {
  Segment line;
  Point shift;         ///< To the other sheet.
  int32_t leaves = 0;  ///< crossing_of() a move to the other side.
  Slope slope;         ///< Of this side.

  /// Whether the way from `from` to `to`, both on this sheet, leads through it.
  [[nodiscard]] CROWDSIM_SHARED bool passed(Point from, Point to) const {
    return crossing_of(line, from, to) == leaves;
  }
  /// Someone on the other sheet, as seen from this one.
  [[nodiscard]] CROWDSIM_SHARED Point brought_over(const Body& body) const {
    return {body.x - shift.x, body.y - shift.y};
  }
  [[nodiscard]] CROWDSIM_SHARED bool within(float distance, Point p) const {
    const Vec away = away_from(line, p);
    return dot(away, away) < distance * distance;
  }
};

struct JoinList {
  const Join* first = nullptr;
  const Join* last = nullptr;

  [[nodiscard]] CROWDSIM_SHARED const Join* begin() const { return first; }
  [[nodiscard]] CROWDSIM_SHARED const Join* end() const { return last; }
};

inline constexpr int kJoinTileBits = 3;

struct JoinView {
  TileView<kJoinTileBits> tiles;
  const uint32_t* starts = nullptr;  ///< Per cell, and one more.
  const Join* listed = nullptr;      ///< Null if there are no stairs.

  /// On a floor, all within kLongestRange of `p`; on a stair, its two ends.
  [[nodiscard]] CROWDSIM_SHARED JoinList near(Point p) const {
    const uint32_t cell = listed == nullptr ? kNone : tiles.cell_at(p);
    return cell == kNone ? JoinList{} : JoinList{listed + starts[cell], listed + starts[cell + 1]};
  }
};

/// Gives someone on a stair its speed.
CROWDSIM_SHARED void take_slope(JoinList joins, Walker& walker) {
  if (joins.first == joins.last || walker.speed == 0) return;
  const Slope slope = joins.first->slope;
  if (slope.uphill.x == 0 && slope.uphill.y == 0) return;
  const float speed = dot(slope.uphill, walker.heading) > 0 ? slope.up : slope.down;
  walker.speed = slope.carries ? speed : lesser(walker.speed * speed * (1 / kUsualSpeed), float{kHighestSpeed});
}

/// Where a move from `p` to `end` really ends. Near a join it must keep clear of the walls and doors on both sides.
CROWDSIM_SHARED Point within_joins(const WallView& walls, JoinList joins, Point p, Point end, Heed heed) {
  constexpr float kNear = 0.3F;  // m: more than a step and the skin of a wall
  bool slid = false;
  for (const Join& join : joins) {
    if (!join.within(kNear, p)) continue;
    const Point image = shifted(p, join.shift);
    end = p + (slide(walls, image, end - p, heed) - image);
    slid = true;
  }
  if (!slid) return end;
  for (const Join& join : joins) {
    if (join.within(kNear, p) && blocked(walls, shifted(p, join.shift), end - p, heed)) return p;
  }
  return blocked(walls, p, end - p, heed) ? p : end;
}

/// `end`, on the other sheet if the move crosses a join.
CROWDSIM_SHARED Point handed_over(JoinList joins, Point p, Point end) {
  for (const Join& join : joins) {
    if (join.passed(p, end)) return shifted(end, join.shift);
  }
  return end;
}

}  // namespace crowdsim
