// People do not feel each other through the walls next to them.
#pragma once
#include "sim/model/agent_input.h"

namespace crowdsim {

/// The shadow of a wall, as three half-planes: between the rays to its ends, and beyond its line. Zero hides nothing.
template <class F>
struct WallOccluder {
  F first_x;
  F first_y;
  F last_x;
  F last_y;
  F beyond_x;  ///< The wall's normal, over its distance in lattice units.
  F beyond_y;

  /// Positive in the shadow.
  [[nodiscard]] CROWDSIM_HOST_DEVICE F shade(const Offset<F>& to) const {
    return minimum(minimum(mul_add(first_x, to.x, first_y * to.y), mul_add(last_x, to.x, last_y * to.y)),
                   mul_add(beyond_x, to.x, mul_add(beyond_y, to.y, F(-1.F))));
  }
};

CROWDSIM_HOST_DEVICE WallOccluder<float> occluder_of(const WallView& walls, const WallContact& wall, Point p) {
  if (!wall.in_reach()) return {};
  const Segment segment = walls.segments[wall.segment];
  const Vec normal = left_of(segment.b - segment.a);
  const float distance = dot(normal, segment.a - p);
  if (absolute(distance) < 1e-9F) return {};
  const Segment stretch = walls.stretches[wall.segment];
  const float turn = distance > 0 ? -1.F : 1.F;
  const Vec first = left_of(stretch.a - p) * turn;
  const Vec last = left_of(stretch.b - p) * -turn;
  const Vec beyond = normal * (kMetresPerUnit / distance);
  return {first.x, first.y, last.x, last.y, beyond.x, beyond.y};
}

}  // namespace crowdsim
