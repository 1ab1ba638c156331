// One person's step, apart from the search for neighbours: sense, meet each neighbour, advance.
#pragma once
#include "sim/core/atomic.h"
#include "sim/core/random.h"
#include "sim/model/walker.h"
#include "sim/nav/errand.h"
#include "sim/nav/routes.h"
#include "sim/world/seam.h"

namespace crowdsim {

/// What a step reads of the world and where it records arrivals, as pointers into a back end's memory.
struct StepView {
  WallView walls;
  RouteView routes;
ErrandView errands;
  uint32_t seed = 0;
  Seam seam;
  const uint32_t* start_steps = nullptr;  ///< Per id; read only for those who are kWaiting.
  Arrival* arrivals = nullptr;
  uint32_t* exit_counts = nullptr;  ///< Per exit, and a last one for those who leave at the end of an errand.
uint32_t exits = 0;
};

/// Null for someone who follows their crowd's goal.
CROWDSIM_SHARED const Errand* errand_of(const StepView& view, const Mind& mind) {
  const Errand* errands = view.errands.errands;
  return errands == nullptr || errands[mind.id].kind == Errand::kNoErrand ? nullptr : errands + mind.id;
}

CROWDSIM_SHARED Bearing way_to_goal(const StepView& view, const Mind& mind, Point p, const NearWalls& walls) {
  const RouteView& routes = view.routes;
  const Goal& goal = routes.goals[mind.goal];
  if (goal.open == nullptr) return {goal.direction};
  const bool wary = scramble32(view.seed ^ mind.id) >> 16 < routes.wary_share;
  const Arrow* arrows = wary ? goal.wary : goal.plain;
  if (walls.in_shut_door && bearing(routes, arrows, p).cut_off) arrows = goal.open;
  Bearing way = bearing(routes, arrows, p);
  // A coarse route cell by a wall may have no data, or that of the other side.
  const WallContact& wall = walls.first;
  if (!wall.in_reach()) return way;
  if (way.lost || (wall.distance < 0.71F * routes.cell_size() && crossing_of(view.walls.segments[wall.segment], p, routes.centre(p)) != 0))
    way = {wall.normal, way.near_exit};
  return way;
}

CROWDSIM_SHARED Walker sense(const StepView& view, const Body& body, const Mind& mind, uint32_t step) {
  const Point p = position_of(body);
  const NearWalls walls = near_walls(view.walls, p);
  float speed = to_float(mind.speed) * kVelocityUnit;
  if (view.routes.paces != nullptr) speed = lesser(speed * view.routes.pace(p), float{kHighestSpeed});
  const Errand* errand = errand_of(view, mind);
  Bearing way;
  if (errand == nullptr) {
    way = way_to_goal(view, mind, p, walls);
  } else {
    way = {unit(errand->pull), errand->kind == Errand::kLeaveThere && errand->status == Errand::kThere, false, errand->status == Errand::kNoPath};
    speed *= length(errand->pull);
  }
  const bool waiting = is_waiting(body) && step <= view.start_steps[mind.id];
  const bool stands = waiting || way.cut_off || speed == 0;
  return {velocity_of(body),
          stands ? Vec{} : way.direction,
          stands ? 0 : speed,
          radius_of(body),
          rank_of(errand == nullptr ? mind.goal : mind.id),
          walls,
          way.near_exit && !waiting,
          (waiting ? kWaiting : 0) | (way.cut_off ? kNoRoute : 0)};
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
    const uint32_t exit = errand_of(view, mind) != nullptr ? view.exits : exit_at(view.routes, mind.goal, p);
 if (exit != kNone) {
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
  if (walker.walls.near_door || walker.walls.first.distance < kWallSkin + magnitude(move.x) + magnitude(move.y)) {
    end = slide(view.walls, p, move, walker.walls.in_shut_door ? Heed::kNoDoors : Heed::kHoldingDoors);
    velocity = (end - p) * (1 / kTimeStep);
  }
  const Vec motion = velocity * (1 / kVelocityUnit) + dither;
  return {view.seam.wrapped(end.x), end.y, pack_pair(rounded_product(motion.x, 1.F), rounded_product(motion.y, 1.F)),
          (body.shape & 0xFF) | walker.rank | walker.flags | pack_heading(walker.heading)};
}

}  // namespace crowdsim
