// One person's step, apart from the search for neighbours: sense, meet each neighbour, advance.
#pragma once
#include "sim/core/atomic.h"
#include "sim/core/random.h"
#include "sim/model/walker.h"
#include "sim/nav/routes.h"
#include "sim/world/seam.h"

namespace crowdsim {

/// What a step reads of the world and where it records arrivals, as pointers into a back end's memory.
struct StepView {
  WallView walls;
  RouteView routes;
  uint32_t seed = 0;
  Seam seam;
  const uint32_t* start_steps = nullptr;  ///< Per id; read only for those who are kWaiting.
  Arrival* arrivals = nullptr;
  uint32_t* exit_counts = nullptr;
};

CROWDSIM_SHARED Walker sense(const StepView& view, const Body& body, const Mind& mind, uint32_t step) {
  const Point p = position_of(body);
  const NearWalls walls = near_walls(view.walls, p);
  const Bearing way = bearing(view.routes, mind.goal, p);
  // Coarse route cells can leave a strip along a wall without data.
  const bool lost = way.lost && walls.first.in_reach();
  const bool waiting = is_waiting(body) && step <= view.start_steps[mind.id];
  const bool stands = waiting || mind.speed == 0;
  return {velocity_of(body),
          stands ? Vec{}
          : lost ? walls.first.normal
                 : way.direction,
          stands ? 0 : to_float(mind.speed) * kVelocityUnit,
          radius_of(body),
          rank_of(mind),
          walls,
          way.near_exit && !waiting,
          waiting};
}

/// The square of a law's range, in lattice units.
template <class L>
CROWDSIM_SHARED float range_square(const L& law) {
  const float range = law.range() * kLatticePerMetre;
  return range * range;
}

/// Nobody meets themselves. Two people on exactly one spot part by the rounding noise of `advance`.
template <class F>
CROWDSIM_SHARED Offset<F> offset_to(const BodyOf<IntOf<F>>& other, IntOf<F> x, IntOf<F> y, F range_square) {
  const F dx = to_float(other.x - x);
  const F dy = to_float(other.y - y);
  const F square = mul_add(dx, dx, dy * dy);
  return {dx, dy, square, both(F(0.F) < square, square < range_square)};
}

/// The body at the end of step number `step`, given the velocity that the law chose.
CROWDSIM_SHARED Body advance(const StepView& view, const Body& body, const Mind& mind, const Walker& walker,
                             Vec velocity, uint32_t step) {
  const Point p = position_of(body);
  if (walker.near_exit) {
    if (const uint32_t exit = exit_at(view.routes, mind.goal, p); exit != kNone) {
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
  if (walker.walls.first.distance < kWallSkin + magnitude(move.x) + magnitude(move.y)) {
    end = slide(view.walls, p, move);
    velocity = (end - p) * (1 / kTimeStep);
  }
  const Vec motion = velocity * (1 / kVelocityUnit) + dither;
  return {view.seam.wrapped(end.x), end.y, pack_pair(rounded_product(motion.x, 1.F), rounded_product(motion.y, 1.F)),
          (body.shape & 0xFF) | rank_of(mind) | (walker.waiting ? kWaiting : 0) | pack_heading(walker.heading)};
}

}  // namespace crowdsim
