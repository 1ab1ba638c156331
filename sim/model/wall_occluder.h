// This occlusion test keeps people from feeling each other through the walls next to them.
#pragma once
#include "sim/model/agent_input.h"

namespace crowdsim {

/// An occluder is the shadow of a wall, as the intersection of three half-planes: between the rays to the wall's two
/// ends, and beyond its line. An occluder that is all zero hides nothing.
template <class F>
struct WallOccluder {
  F first_x;
  F first_y;
  F last_x;
  F last_y;
  F beyond_x;  ///< This is the wall's normal, divided by its distance in fixed-point units.
  F beyond_y;

  /// Returns a positive number if the neighbour is in the shadow.
  [[nodiscard]] CROWDSIM_HOST_DEVICE F shadow_depth(const Offset<F>& to) const {
    return minimum(minimum(mul_add(first_x, to.x, first_y * to.y), mul_add(last_x, to.x, last_y * to.y)),
                   mul_add(beyond_x, to.x, mul_add(beyond_y, to.y, F(-1.F))));
  }
};

CROWDSIM_HOST_DEVICE WallOccluder<float> occluder_of(const WallView& walls, const WallContact& wall, Point p) {
  if (!wall.in_reach() || wall.segment == WallContact::kJamb) return {};
  const Segment segment = walls.segments[wall.segment];
  const Vec normal = left_of(segment.b - segment.a);
  const float distance = dot(normal, segment.a - p);
  if (absolute(distance) < 1e-9F) return {};
  const Segment stretch = walls.stretches[wall.segment];
  const float turn = distance > 0 ? -1.F : 1.F;
  const Vec first = left_of(stretch.a - p) * turn;
  const Vec last = left_of(stretch.b - p) * -turn;
  // No centre lies within the skin, so the shadow may begin there. It then still covers a wall that curves a little.
  const float nearer = maximum(1 - kWallSkin * length(normal) / absolute(distance), 0.5F);
  const Vec beyond = normal * (kMetresPerUnit / (distance * nearer));
  return {first.x, first.y, last.x, last.y, beyond.x, beyond.y};
}

/// Returns whether a wall near `p` hides a neighbour. Most are on this side of it, which is quick to see.
CROWDSIM_HOST_DEVICE bool hides(const WallView& walls, const WallContact& wall, Point p, const Offset<float>& to) {
  return wall.in_reach() && dot(wall.normal, {to.x, to.y}) < -wall.distance * kUnitsPerMetre &&
         occluder_of(walls, wall, p).shadow_depth(to) >= 0;
}

}  // namespace crowdsim
