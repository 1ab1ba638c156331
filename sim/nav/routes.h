// What the step reads of the travel-time fields: which way to walk, and whether this is the exit.
#pragma once
#include "sim/model/person.h"
#include "sim/world/region.h"

namespace crowdsim {

inline constexpr int kRouteTileBits = 5;

/// An arrow is a packed direction per cell. Its lowest bit marks cells that an exit may overlap.
inline constexpr int32_t kNearExit = 1;
inline constexpr float kArrowLength = 16384;

/// Where some people want to go: down a field to one of its exits, or for ever in a fixed direction.
struct Goal {
  const int32_t* arrows = nullptr;  ///< Null for a fixed direction.
  Vec direction;
  uint32_t first_exit = 0;  ///< A range of RouteView::goal_exits.
  uint32_t exits = 0;
};

struct RouteView {
  TileView<kRouteTileBits> tiles;
  const Goal* goals = nullptr;
  const uint32_t* goal_exits = nullptr;
  const Outline* exits = nullptr;
  const Segment* edges = nullptr;
};

struct Bearing {
  Vec direction;
  bool near_exit = false;
  bool lost =
      false;  ///< The cell has no data, as when its centre is in a wall. The direction then leads away from that.
};

CROWDSIM_SHARED Bearing bearing(const RouteView& routes, uint32_t goal_index, Point p) {
  const Goal& goal = routes.goals[goal_index];
  if (goal.arrows == nullptr) return {goal.direction};
  const uint32_t cell = routes.tiles.cell_at(p);
  const int32_t arrow = cell == kNone ? 0 : goal.arrows[cell];
  const int bits = routes.tiles.cell_bits;
  if ((arrow & ~kNearExit) != 0) return {unit(unpack_pair(arrow & ~kNearExit)), (arrow & kNearExit) != 0};
  // A cell with no arrow at an exit has its centre inside it.
  const Vec inwards = unit(routes.tiles.centre(p.x >> bits, p.y >> bits) - p);
  return arrow == kNearExit ? Bearing{inwards, true} : Bearing{inwards * -1, false, true};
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
