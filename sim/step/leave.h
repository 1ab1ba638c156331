// People leave through an exit's doorway as through any door, so it has a door's capacity. They count as arrived at the
// threshold. Unseen by any result, they then walk on for a short way, and are in the way of those who follow.
#pragma once
#include "sim/model/person.h"
#include "sim/nav/gap.h"
#include "sim/nav/routes.h"

namespace crowdsim {

/// This names a doorway and its exit. Both are kNone if there is none.
struct NearDoorway {
  uint32_t doorway = kNone;
  uint32_t exit = kNone;
};

/// Returns the nearest doorway of a goal that `p` stands before. The first `exits` targets are exits.
CROWDSIM_HOST_DEVICE NearDoorway doorway_before(const RouteView& routes, uint32_t exits, uint32_t goal_index, Point p) {
  const Goal& goal = routes.goals[goal_index];
  constexpr float kAside = 1000;  // This weight puts a doorway that spans `p` before one that does not.
  NearDoorway best;
  float least = INFINITY;
  for (uint32_t i = 0; i < goal.targets && routes.goal_targets[goal.first_target + i] < exits; ++i) {
    const uint32_t exit = routes.goal_targets[goal.first_target + i];
    const ExitDef& def = routes.exits[exit];
    for (uint32_t index = def.first_doorway; index < def.first_doorway + def.doorways; ++index) {
      const Doorway& doorway = routes.doorways[index];
      const Vec at = doorway.local(p);
      const float distance = maximum(maximum(-at.y, at.y - doorway.width), 0.F) * kAside - at.x;
      if (distance >= least || !doorway.is_approached_from(at, maximum(kWallReach, routes.cell_size()))) continue;
      least = distance;
      best = {index, exit};
    }
  }
  return best;
}

/// Returns the first exit of a goal that someone at `p` leaves on the spot, or kNone.
CROWDSIM_HOST_DEVICE uint32_t open_exit_at(const RouteView& routes, uint32_t exits, uint32_t goal_index, Point p) {
  const Goal& goal = routes.goals[goal_index];
  for (uint32_t i = 0; i < goal.targets; ++i) {
    const uint32_t index = routes.goal_targets[goal.first_target + i];
    if (index < exits && routes.exits[index].open_part.holds(routes.edges, p)) return index;
  }
  return kNone;
}

/// Returns the walls that someone in or before a doorway feels. Those who have left feel only its jambs.
CROWDSIM_HOST_DEVICE NearWalls walls_at(const WallView& walls, const Doorway& doorway, const Body& body) {
  const Point p = position_of(body);
  NearWalls near = is_gone(body) ? NearWalls{} : near_walls(walls, p, &doorway);
  const Vec at = doorway.local(p);
  for (int32_t side = 0; side < 2; ++side) {
    const Vec away =
        doorway.turned_to_plan(at - Vec{clamped(at.x, 0.F, Doorway::kJambLength), to_float(side) * doorway.width});
    const WallContact jamb{unit(away), length(away), WallContact::kJamb};
    const bool other_side = dot(jamb.normal, near.first.normal) <= 0.5F;
    // The plan's own wall wins a tie, since it hides people.
    if (jamb.distance + kMinClearance < near.first.distance) {
      if (other_side) near.second = near.first;
      near.first = jamb;
    } else if (other_side && jamb.distance + kMinClearance < near.second.distance) {
      near.second = jamb;
    }
  }
  return near;
}

/// Steers someone over the last of the way, where the flow field ends. They step back from a door that is shut.
CROWDSIM_HOST_DEVICE void steer_through(const WallView& walls, const Doorway& doorway, const Body& body, float cell,
                                        FlowSample& way) {
  const Vec at = doorway.local(position_of(body));
  if (doorway.approach == 0 || !doorway.is_approached_from(at, 0.75F * cell)) return;
  if (is_shut(walls, doorway, position_of(body))) {
    if (way.cut_off || way.lost || way.in_exit) way = {doorway.out * -1, true};
    return;
  }
  if (!way.in_exit && !(doorway.spans(at) && doorway.is_approached_from(at, 0))) return;
  const float berth = minimum(radius_of(body) + kCornerBerth, doorway.width / 2);
  const float inward = at.y < doorway.width / 2 ? 1.F : -1.F;
  const Vec jamb = Vec{0, inward > 0 ? 0 : doorway.width} - at;
  Vec direction{1, 0};
  if (-jamb.y * inward < berth) direction = unit(tangent_round(jamb, berth, jamb + Vec{0, inward}) + Vec{0.3F, 0});
  way = {doorway.turned_to_plan(direction), true};
}

}  // namespace crowdsim
