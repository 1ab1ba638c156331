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
struct FloorLink {
  Segment line;
  Point shift;         ///< To the other sheet.
  int32_t leaves = 0;  ///< crossing_of() a move to the other side.
  Slope slope;         ///< Of this side.

  /// Whether the way from `from` to `to`, both on this sheet, leads through it.
  [[nodiscard]] CROWDSIM_HOST_DEVICE bool passed(Point from, Point to) const {
    return crossing_of(line, from, to) == leaves;
  }
  /// Someone on the other sheet, as seen from this one.
  [[nodiscard]] CROWDSIM_HOST_DEVICE Point brought_over(const Body& body) const {
    return {body.x - shift.x, body.y - shift.y};
  }
  [[nodiscard]] CROWDSIM_HOST_DEVICE bool within(float distance, Point p) const {
    const Vec away = away_from(line, p);
    return dot(away, away) < distance * distance;
  }
};

struct FloorLinkList {
  const FloorLink* first = nullptr;
  const FloorLink* last = nullptr;

  [[nodiscard]] CROWDSIM_HOST_DEVICE const FloorLink* begin() const { return first; }
  [[nodiscard]] CROWDSIM_HOST_DEVICE const FloorLink* end() const { return last; }
};

inline constexpr int kLinkTileBits = 3;

struct FloorLinkView {
  TileView<kLinkTileBits> tiles;
  const uint32_t* starts = nullptr;   ///< Per cell, and one more.
  const FloorLink* listed = nullptr;  ///< Null if there are no stairs.

  /// On a floor, all within kLongestRange of `p`; on a stair, its two ends.
  [[nodiscard]] CROWDSIM_HOST_DEVICE FloorLinkList near(Point p) const {
    const uint32_t cell = listed == nullptr ? kNone : tiles.cell_at(p);
    return cell == kNone ? FloorLinkList{} : FloorLinkList{listed + starts[cell], listed + starts[cell + 1]};
  }
};

/// Gives someone on a stair its speed.
CROWDSIM_HOST_DEVICE void take_slope(FloorLinkList floor_links, AgentInput& agent) {
  if (floor_links.first == floor_links.last || agent.speed == 0) return;
  const Slope slope = floor_links.first->slope;
  if (slope.uphill.x == 0 && slope.uphill.y == 0) return;
  const float speed = dot(slope.uphill, agent.heading) > 0 ? slope.up : slope.down;
  agent.speed = slope.carries ? speed : minimum(agent.speed * speed * (1 / kUsualSpeed), float{kHighestSpeed});
}

/// Where a move from `p` to `end` really ends. Near a join it must keep clear of the walls and doors on both sides.
CROWDSIM_HOST_DEVICE Point within_links(const WallView& walls, FloorLinkList floor_links, Point p, Point end,
                                        BlockingDoors blocking) {
  constexpr float kNear = 0.3F;  // m: more than a step and the skin of a wall
  bool slid = false;
  for (const FloorLink& link : floor_links) {
    if (!link.within(kNear, p)) continue;
    const Point image = shifted(p, link.shift);
    end = p + (slide(walls, image, end - p, blocking) - image);
    slid = true;
  }
  if (!slid) return end;
  for (const FloorLink& link : floor_links) {
    if (link.within(kNear, p) && blocked(walls, shifted(p, link.shift), end - p, blocking)) return p;
  }
  return blocked(walls, p, end - p, blocking) ? p : end;
}

/// `end`, on the other sheet if the move crosses a join.
CROWDSIM_HOST_DEVICE Point handed_over(FloorLinkList floor_links, Point p, Point end) {
  for (const FloorLink& link : floor_links) {
    if (link.passed(p, end)) return shifted(end, link.shift);
  }
  return end;
}

}  // namespace crowdsim
