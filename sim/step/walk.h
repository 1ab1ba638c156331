// This is one person's step, apart from the neighbour search. A back end calls sense(), applies the law to each
// neighbour, and calls advance().
#pragma once
#include "sim/core/atomic.h"
#include "sim/model/neighbour_grid.h"
#include "sim/step/sense.h"

namespace crowdsim {

/// Returns the square of a law's range, in fixed-point units.
template <class L>
CROWDSIM_HOST_DEVICE float range_square(const L& law) {
  const float range = law.range() * kUnitsPerMetre;
  return range * range;
}

/// A distance of zero is out of range, so nobody interacts with themselves. Two people at exactly one position part by
/// the rounding noise of advance().
template <class F>
CROWDSIM_HOST_DEVICE auto within_range(F square, F range_square) {
  return both(F(0.F) < square, square < range_square);
}

template <class F>
CROWDSIM_HOST_DEVICE Offset<F> offset_to(const BodyOf<IntOf<F>>& other, IntOf<F> x, IntOf<F> y, F range_square) {
  const F dx = to_float(other.x - x);
  const F dy = to_float(other.y - y);
  const F square = mul_add(dx, dx, dy * dy);
  return {dx, dy, square, within_range(square, range_square)};
}

/// This is a person's image across a periodic boundary or a floor link: the position from which to look for the
/// neighbours on the other side.
struct ImagePosition {
  Point at;
  const FloorLink* link;  ///< It is null for a periodic boundary.

  /// Returns whether `other`, who is near `at`, is a neighbour of the person at `p`.
  [[nodiscard]] CROWDSIM_HOST_DEVICE bool shows(Point p, const Body& other) const {
    return link == nullptr || link->passed(p, link->brought_over(other));
  }
};

template <class Visit>
CROWDSIM_HOST_DEVICE void for_each_image(const PeriodicBoundary& boundary, FloorLinkList floor_links, Point p,
                                         float range, const Visit& visit) {
  // There is one loop, so that `visit` is inlined once. A plan has either a periodic boundary or floor links.
  const int32_t across = boundary.image(p.x);
  const auto count = static_cast<int32_t>(across != 0 ? 1 : floor_links.last - floor_links.first);
  for (int32_t i = 0; i < count; ++i) {
    const FloorLink* link = across != 0 ? nullptr : floor_links.first + i;
    if (link == nullptr || link->within(range, p))
      visit(ImagePosition{shifted(p, link == nullptr ? Point{across, 0} : link->shift), link});
  }
}

/// Returns the body at the end of step number `step`, given the velocity that the law chose. It also records an
/// arrival.
CROWDSIM_HOST_DEVICE Body advance(const StepView& view, const Body& body, const Mind& mind, const AgentInput& agent,
                                  FloorLinkList floor_links, Vec velocity, uint32_t step) {
  const Point p = position_of(body);
  if (agent.near_exit) {
    const bool on_path = follower_of(view, mind) != nullptr;
    const uint32_t exit = on_path ? view.exits : target_at(view.routes, mind.goal, p);
    if (on_path || exit < view.exits) {
      view.arrivals[mind.id] = {step, exit};
      atomic_add(view.exit_counts + exit, 1);
      return {body.x, body.y, 0, body.packed | kGone};
    }
  }
  // Stochastic rounding leaves no dead band for small accelerations. The noise is a little wider than one unit, so that
  // it also moves an exact zero and breaks symmetries, such as two people head-on in line.
  const Vec dither = unpack_pair(static_cast<int32_t>(step_random(view.seed, mind.id, step))) * (1.03F / 65536);
  const Vec move = velocity * kTimeStep + dither * kMetresPerUnit;
  Point end = p + move;
  const BlockingDoors blocking = agent.walls.in_shut_door ? BlockingDoors::kNoDoors : BlockingDoors::kHoldingDoors;
  if (agent.walls.near_door || agent.walls.first.distance < kWallSkin + absolute(move.x) + absolute(move.y)) {
    end = slide(view.walls, p, move, blocking);
    velocity = (end - p) * (1 / kTimeStep);
  }
  if (floor_links.first != floor_links.last) {
    const Point allowed = clip_at_floor_links(view.walls, floor_links, p, end, blocking);
    if (allowed.x != end.x || allowed.y != end.y) velocity = (allowed - p) * (1 / kTimeStep);
    end = across_floor_link(floor_links, p, allowed);
  }
  const Vec quantised = velocity * (1 / kVelocityUnit) + dither;
  return {view.boundary.wrapped(end.x), end.y,
          pack_pair(rounded_product(quantised.x, 1.F), rounded_product(quantised.y, 1.F)),
          (body.packed & 0xFF) | agent.priority | agent.flags | pack_heading(agent.heading)};
}

}  // namespace crowdsim
