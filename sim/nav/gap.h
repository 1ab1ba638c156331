// This steers people through doors and passages by the exact walls. A flow field locates a corner only to within a
// cell, while the flow through a narrow door responds to centimetres. With the field alone, that flow changes by a
// quarter as the plan is turned.
#pragma once
#include "sim/geometry/walls.h"

namespace crowdsim {

/// A body keeps this many metres from a corner.
inline constexpr float kCornerBerth = 0.06F;

/// Returns the tangent that passes a corner at the distance `berth`, on the side on which `route` passes it.
CROWDSIM_HOST_DEVICE Vec tangent_round(Vec corner, float berth, Vec route) {
  const float distance = length(corner);
  const float sine = minimum(berth / distance, 1.F);
  return (corner * square_root(mul_add(-sine, sine, 1.F)) +
          left_of(corner) * (dot(corner, left_of(route)) > 0 ? -sine : sine)) *
         (1 / distance);
}

/// Up to this size of a route cell, the free space on both sides of a wall cannot share one.
inline constexpr float kFineCell = 0.25F;

/// Returns the way to the nearest corner that juts into the floor, or zero if none is in reach.
CROWDSIM_HOST_DEVICE Vec nearest_corner(const WallView& walls, Point p) {
  const WallList list = walls.near(p);
  Vec corner;
  float least = kWallReach * kWallReach;
  for (uint32_t entry = list.begin; entry < list.end; ++entry) {
    const Vec to = walls.segment(entry).a - p;
    if (dot(to, to) >= least || walls.corner_flags[walls.listed[entry]] == 0) continue;
    least = dot(to, to);
    corner = to;
  }
  return corner;
}

/// A route over coarse cells may run into the wall beside a doorway. This leads along that wall to the jamb.
CROWDSIM_HOST_DEVICE Vec along_wall_to_gap(const WallView& walls, const WallContact& wall, Point p, float radius,
                                           Vec route) {
  constexpr float kNear = 0.25F;
  if (wall.distance > radius + kNear || dot(route, wall.normal) > -0.5F) return route;
  const Vec along = left_of(wall.normal);
  const float aside = dot(nearest_corner(walls, p), along);
  return absolute(aside) < 0.01F ? route : unit(along * (aside > 0 ? 1.F : -1.F) + route * 0.3F);
}

/// Returns the direction to take instead of `route` when walls are near on two sides. It is always within 75 degrees of
/// `route`.
CROWDSIM_HOST_DEVICE Vec through_gap(const WallView& walls, const NearWalls& near, Point p, float radius, Vec route) {
  constexpr float kTolerance = 0.2F;  // A route that passes a corner this much farther off still goes round it.
  if (!near.second.in_reach()) return route;

  // Someone who is between the walls goes straight through.
  if (dot(near.first.normal, near.second.normal) < -0.5F) {
    const Vec axis = left_of(unit(near.first.normal * near.first.distance - near.second.normal * near.second.distance));
    const float along = dot(axis, route);
    if (absolute(along) > 0.6F) return along > 0 ? axis : axis * -1;
  }

  // Someone who is in front of them follows the tangent to the nearest corner.
  const Vec corner = nearest_corner(walls, p);
  const float berth = radius + kCornerBerth;
  const float distance = length(corner);
  const float side = dot(corner, left_of(route));
  if (distance == 0 || (dot(corner, route) < 0 ? distance : absolute(side)) > berth + kTolerance) return route;
  const Vec tangent = tangent_round(corner, berth, route);
  // A corner behind the wall, or the wrong side of one, gives a tangent that runs into the wall.
  const bool into_wall = near.first.distance < berth && dot(tangent, near.first.normal) < -0.1F;
  return dot(tangent, route) > 0.26F && !into_wall ? tangent : route;
}

}  // namespace crowdsim
