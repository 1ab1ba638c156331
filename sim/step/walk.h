// One person's step, apart from the search for neighbours: after sense(), meet each neighbour and advance.
#pragma once
#include "sim/core/atomic.h"
#include "sim/step/sense.h"
#include "sim/model/neighbour_grid.h"

namespace crowdsim {

/// The square of a law's range, in lattice units.
template <class L>
CROWDSIM_SHARED float range_square(const L& law) {
  const float range = law.range() * kLatticePerMetre;
  return range * range;
}

/// Nobody meets themselves. Two people on exactly one spot part by the rounding noise of `advance`.
template <class F>
CROWDSIM_SHARED auto within_range(F square, F range_square) {
  return both(F(0.F) < square, square < range_square);
}

template <class F>
CROWDSIM_SHARED Offset<F> offset_to(const BodyOf<IntOf<F>>& other, IntOf<F> x, IntOf<F> y, F range_square) {
  const F dx = to_float(other.x - x);
  const F dy = to_float(other.y - y);
  const F square = mul_add(dx, dx, dy * dy);
  return {dx, dy, square, within_range(square, range_square)};
}

/// Where to stand in order to be among the neighbours across a seam or a join.
struct Image {
  Point at;
  const Join* join;  ///< Null for a seam.

  /// Whether `other`, who is near `at`, is a neighbour of the person at `p`.
  [[nodiscard]] CROWDSIM_SHARED bool shows(Point p, const Body& other) const {
    return join == nullptr || join->passed(p, join->brought_over(other));
  }
};

template <class Visit>
CROWDSIM_SHARED void for_each_image(const Seam& seam, JoinList joins, Point p, float range, const Visit& visit) {
  // One loop, so that `visit` is inlined once. A plan has either a seam or joins.
  const int32_t across = seam.image(p.x);
  const auto count = static_cast<int32_t>(across != 0 ? 1 : joins.last - joins.first);
  for (int32_t i = 0; i < count; ++i) {
    const Join* join = across != 0 ? nullptr : joins.first + i;
    if (join == nullptr || join->within(range, p))
      visit(Image{shifted(p, join == nullptr ? Point{across, 0} : join->shift), join});
  }
}

/// The body at the end of step number `step`, given the velocity that the law chose.
CROWDSIM_SHARED Body advance(const StepView& view, const Body& body, const Mind& mind, const Walker& walker,
                             JoinList joins, Vec velocity, uint32_t step) {
  const Point p = position_of(body);
  if (walker.near_exit) {
    const bool errand = errand_of(view, mind) != nullptr;
    const uint32_t exit = errand ? view.exits : exit_at(view.routes, mind.goal, p);
    if (errand || exit < view.exits) {
      view.arrivals[mind.id] = {step, exit};
      atomic_add(view.exit_counts + exit, 1);
      return {body.x, body.y, 0, body.shape | kGone};
    }
  }
  // Rounding up or down at random leaves no dead band for small accelerations. The noise is a little wider than one
  // unit, so that it also moves an exact zero and breaks symmetries, such as two people head-on in line.
  const Vec dither = unpack_pair(static_cast<int32_t>(step_random(view.seed, mind.id, step))) * (1.03F / 65536);
  const Vec move = velocity * kTimeStep + dither * kMetresPerLattice;
  Point end = p + move;
  const Heed heed = walker.walls.in_shut_door ? Heed::kNoDoors : Heed::kHoldingDoors;
  if (walker.walls.near_door || walker.walls.first.distance < kWallSkin + magnitude(move.x) + magnitude(move.y)) {
    end = slide(view.walls, p, move, heed);
    velocity = (end - p) * (1 / kTimeStep);
  }
  if (joins.first != joins.last) {
    const Point allowed = within_joins(view.walls, joins, p, end, heed);
    if (allowed.x != end.x || allowed.y != end.y) velocity = (allowed - p) * (1 / kTimeStep);
    end = handed_over(joins, p, allowed);
  }
  const Vec motion = velocity * (1 / kVelocityUnit) + dither;
  return {view.seam.wrapped(end.x), end.y, pack_pair(rounded_product(motion.x, 1.F), rounded_product(motion.y, 1.F)),
          (body.shape & 0xFF) | walker.rank | walker.flags | pack_heading(walker.heading)};
}

}  // namespace crowdsim
