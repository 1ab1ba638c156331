// What the step reads of the travel-time fields: which way to walk, and whether this is the exit.
#pragma once
#include "sim/nav/cell.h"
#include "sim/geometry/segment.h"
#include "sim/geometry/tiles.h"

namespace crowdsim {

/// Where some people want to go: down a field to one of its exits, or in a fixed direction. With neither, they keep
/// the heading that their state machine gave them.
struct Goal {
  const Arrow* plain = nullptr;  ///< With the doors as they are. Null for a fixed direction.
  const Arrow* wary = nullptr;   ///< With the crowd too; null if nobody heeds that.
  Vec direction;
  uint32_t first_exit = 0;  ///< A range of RouteView::goal_exits.
  uint32_t exits = 0;
  uint32_t state = 0;  ///< Of those who have it.
};

inline constexpr float kPaceUnit = 1.F / 4096;

struct RouteView {
  TileView<kRouteTileBits> tiles;
  const Goal* goals = nullptr;
  const uint32_t* goal_exits = nullptr;
  const Outline* exits = nullptr;  ///< The true exits, then the places and counters.
  const Segment* edges = nullptr;
  const uint16_t* paces = nullptr;  ///< Per cell: the factor on speed, in kPaceUnit. Null if that is 1 everywhere.
  uint32_t wary_share = 0;          ///< Of 65,536 people.

  [[nodiscard]] CROWDSIM_SHARED Arrow arrow(const Arrow* arrows, Point p) const {
    const uint32_t cell = tiles.cell_at(p);
    return cell == kNone ? Arrow{} : arrows[cell];
  }
  [[nodiscard]] CROWDSIM_SHARED Point centre(Point p) const {
    return tiles.centre(p.x >> tiles.cell_bits, p.y >> tiles.cell_bits);
  }
  [[nodiscard]] CROWDSIM_SHARED float cell_size() const { return to_float(1 << tiles.cell_bits) * kMetresPerLattice; }
  [[nodiscard]] CROWDSIM_SHARED float pace(Point p) const {
    const uint32_t cell = paces == nullptr ? kNone : tiles.cell_at(p);
    return cell == kNone ? 1 : to_float(paces[cell]) * kPaceUnit;
  }
};

struct Bearing {
  Vec direction;
  bool near_exit = false;
  bool lost = false;  ///< The cell has no data. The direction then leads away from its centre.
  bool cut_off = false;
  bool turned_back = false;  ///< From a jam.
};

CROWDSIM_SHARED Bearing bearing(const RouteView& routes, const Arrow* arrows, Point p) {
  const Arrow arrow = routes.arrow(arrows, p);
  const uint32_t kind = kind_of(arrow);
  Bearing way{direction_of(arrow), (arrow & kNearExit) != 0};
  if (kind == kOnRoute) return way;
  way.lost = kind == kLost;
  way.cut_off = kind == kCutOff;
  if (kind == kInExit || kind == kLost) way.direction = unit(routes.centre(p) - p) * (way.lost ? -1.F : 1.F);
  if (kind == kStrip) {
    const Arrow onward = routes.arrow(arrows, routes.centre(p) + way.direction * routes.cell_size());
    if (kind_of(onward) == kOnRoute) way.direction = unit(way.direction + direction_of(onward) * 0.9F);
    way.cut_off = kind_of(onward) == kCutOff;
  }
  return way;
}

/// The first of the goal's exits that holds `p`, or kNone.
CROWDSIM_SHARED uint32_t exit_at(const RouteView& routes, uint32_t goal_index, Point p) {
  const Goal& goal = routes.goals[goal_index];
  for (uint32_t i = 0; i < goal.exits; ++i) {
    const uint32_t index = routes.goal_exits[goal.first_exit + i];
    if (routes.exits[index].holds(routes.edges, p)) return index;
  }
  return kNone;
}

}  // namespace crowdsim
