// These functions tell the default model what the walls round a person leave of the way.
#pragma once
#include "sim/model/agent_input.h"

namespace crowdsim {

/// People go sideways at this many m/s.
inline constexpr float kShuffle = 0.35F;

/// Returns the distance between the two nearest walls, which is infinite unless both are in reach.
CROWDSIM_HOST_DEVICE float width_between(const NearWalls& walls) {
  if (!walls.second.in_reach()) return INFINITY;
  return length(walls.first.normal * walls.first.distance - walls.second.normal * walls.second.distance);
}

CROWDSIM_HOST_DEVICE bool is_between(const NearWalls& walls) {
  return dot(walls.first.normal, walls.second.normal) < -0.9F;
}

/// Returns a value from 0, where walls so far apart leave no room to get past anyone, to 1, where they do.
CROWDSIM_HOST_DEVICE float room_to_pass(float radius, float width) { return saturated((width / radius - 3) * 1.5F); }

/// Returns the highest speed at which someone heads straight at a wall, so that they do not lean on it.
CROWDSIM_HOST_DEVICE float speed_before(const WallContact& wall, Vec heading, float radius) {
  return dot(wall.normal, heading) < -0.95F ? mul_add(maximum(wall.distance - radius, 0.F), 1.2F, 0.25F) : INFINITY;
}

/// Returns the desired speed, which falls to a shuffle between walls that leave room only for going sideways.
CROWDSIM_HOST_DEVICE float speed_between(const AgentInput& agent, float width) {
  constexpr float kSideways = 1.7F;  // These two are widths, in radii.
  constexpr float kSquare = 2.4F;
  const float freedom = saturated((width / agent.radius - kSideways) * (1 / (kSquare - kSideways)));
  return minimum(agent.speed, mul_add(agent.speed, freedom, kShuffle));
}

/// Returns how far ahead a wall goes on in a straight line. That is infinite for one that is out of reach.
CROWDSIM_HOST_DEVICE float length_ahead(const WallView& walls, const WallContact& wall, Point p, Vec heading) {
  if (!wall.in_reach()) return INFINITY;
  if (wall.segment == WallContact::kJamb) return Doorway::kJambLength;
  const Segment stretch = walls.stretches[wall.segment];
  return maximum(dot(stretch.a - p, heading), dot(stretch.b - p, heading));
}

/// Returns whether a wall curves towards this side within a few metres.
CROWDSIM_HOST_DEVICE bool bends(const WallView& walls, const WallContact& wall, Point p) {
  if (!wall.in_reach() || wall.segment == WallContact::kJamb) return false;
  const Segment stretch = walls.stretches[wall.segment];
  return maximum(dot(stretch.a - p, wall.normal), dot(stretch.b - p, wall.normal)) + wall.distance > 0.1F;
}

/// Returns the share of the floor within `range` ahead that a wall takes. It is positive for a wall on the left. A wall
/// that ends a short way `ahead`, as at a door, takes less.
CROWDSIM_HOST_DEVICE float share_taken(const WallContact& wall, float ahead, Vec heading, float range) {
  constexpr float kEndingWall = 0.43F;
  const float side = -dot(wall.normal, left_of(heading));
  const float near = saturated(1 - wall.distance / minimum(range / 2, kWallReach));
  return near * near * mul_add(near, -0.125F, 0.625F) * side * absolute(side) *
         mul_add(saturated(ahead / range), 1 - kEndingWall, kEndingWall);
}

/// Returns whether a wall lies within about 3 m to either side, so that there is a side to keep to.
CROWDSIM_HOST_DEVICE bool has_sides(const WallView& walls, const AgentInput& agent, Point p) {
  if (agent.walls.first.in_reach()) return true;
  const Vec aside = left_of(agent.heading) * (2 * kWallReach);
  const WallList left = walls.near(p + aside);
  const WallList right = walls.near(p + aside * -1);
  return either(left.begin != left.end, right.begin != right.end);
}

}  // namespace crowdsim
