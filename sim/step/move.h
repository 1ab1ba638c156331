// This is the fast part of the walk, which everyone takes in every step. A back end sums the law's contact() over a
// person's neighbour list. It then calls move_in_the_open(), which also runs on SIMD vectors, or else move_with_care().
#pragma once
#include "sim/core/atomic.h"
#include "sim/model/wall_occluder.h"
#include "sim/step/images.h"

namespace crowdsim {

/// This is the body of someone who has arrived. It lies in the plan's margin, beyond every search.
CROWDSIM_HOST_DEVICE Body gone_body() { return {0, 0, 0, kGone}; }

/// Returns the noise of stochastic rounding, which leaves no dead band for small accelerations. It is a little wider
/// than one unit, so that it also moves an exact zero and breaks symmetries, such as two people head-on or in one
/// position.
template <class I>
CROWDSIM_HOST_DEVICE auto dither_of(uint32_t seed, I id, uint32_t step) {
  return unpack_pair(to_signed(step_random(seed, to_unsigned(id), step))) * decltype(to_float(id))(1.03F / 65536);
}

template <class F>
CROWDSIM_HOST_DEVICE VecOf<F> move_for(VecOf<F> velocity, VecOf<F> dither) {
  return velocity * F(kTimeStep) + dither * F(kMetresPerUnit);
}

template <class F>
CROWDSIM_HOST_DEVICE IntOf<F> pack_velocity(VecOf<F> velocity, VecOf<F> dither) {
  const VecOf<F> quantised = velocity * F(1 / kVelocityUnit) + dither;
  return pack_pair(rounded_product(quantised.x, F(1.F)), rounded_product(quantised.y, F(1.F)));
}

/// Returns the body at the end of the step, for someone who is Intent::kInTheOpen.
template <class L, class F>
CROWDSIM_HOST_DEVICE BodyOf<IntOf<F>> move_in_the_open(const L& law, const BodyOf<IntOf<F>>& body,
                                                       const Drive<F>& drive, const Push<F>& push, VecOf<F> dither) {
  const VecOf<F> velocity = law.next_velocity(velocity_of(body), drive, push, VecOf<F>{});
  const VecOf<F> move = move_for(velocity, dither);
  return {wrapping_add(body.x, rounded_product(move.x, F(kUnitsPerMetre))),
          wrapping_add(body.y, rounded_product(move.y, F(kUnitsPerMetre))), pack_velocity(velocity, dither),
          drive.packed};
}

/// Records the arrival of someone who is near their exit, if they have reached it, and returns whether they have.
CROWDSIM_HOST_DEVICE bool arrives(const StepView& view, Point p, const Mind& mind, uint32_t step) {
  const PathFollower* follower = follower_of(view, mind);
  const uint32_t exit = follower != nullptr ? view.exits : target_at(view.routes, mind.goal, p);
  if (follower != nullptr ? follower->kind != PathFollower::kLeaveThere || follower->status != PathFollower::kThere
                          : exit >= view.exits)
    return false;
  view.arrivals[mind.id] = {step, exit};
  atomic_add(view.exit_counts + exit, 1);
  return true;
}

/// This holds what someone who is not in the open has to mind.
struct Surroundings {
  const NearWalls& walls;
  FloorLinkList floor_links;
  bool near_exit;
};

/// Corrects the push of a person's listed neighbours. It leaves out those behind a wall, and adds those across a
/// periodic boundary or a floor link.
template <class L>
CROWDSIM_HOST_DEVICE void correct_push(const StepView& view, const L& law, const SortedCrowd& crowd, const Body& body,
                                       const Drive<float>& drive, const Surroundings& around, Push<float>& push) {
  const Point p = position_of(body);
  const float range = law.contact_range(radius_of(body) + crowd.widest);
  const auto add = [&](const Offset<float>& to, const Body& other) __attribute__((always_inline)) {
    const bool hidden = L::kWallsHidePeople &&
                        (hides(view.walls, around.walls.first, p, to) || hides(view.walls, around.walls.second, p, to));
    if (!hidden) law.contact(body, drive, to, other, push);
  };
  if (L::kWallsHidePeople && (push.x != 0 || push.y != 0) && around.walls.first.distance < range) {
    push = {};
    crowd.for_each_near(p, range, [&](int32_t slot) __attribute__((always_inline)) {
      const Body other = crowd.bodies[slot];
      if (const Offset<float> to = offset_to(other, p.x, p.y); to.square < square_of(range)) add(to, other);
    });
  }
  for_each_across(view, crowd, around.floor_links, p, range, add);
}

/// Returns the body at the end of step number `step`, for anyone in the plan. It also records an arrival.
template <class L>
CROWDSIM_HOST_DEVICE Body move_with_care(const StepView& view, const L& law, const SortedCrowd& crowd, const Body& body,
                                         Mind& mind, Drive<float> drive, const Surroundings& around, Push<float> push,
                                         uint32_t step) {
  const Point p = position_of(body);
  if (around.near_exit && arrives(view, p, mind, step)) {
    mind.intent = {.turn = Intent::kNever};
    return gone_body();
  }
  correct_push(view, law, crowd, body, drive, around, push);
  const NearWalls& walls = around.walls;
  if (L::kTakesTurns) drive.heading = heading_of(Body{0, 0, 0, drive.packed});
  const auto push_of = [&](const WallContact& wall) __attribute__((always_inline)) {
    return wall.in_reach() ? law.wall_push(drive, radius_of(body), wall) : Vec{};
  };
  Vec velocity = law.next_velocity(velocity_of(body), drive, push, push_of(walls.first) + push_of(walls.second));

  const Vec dither = dither_of(view.seed, to_signed(mind.id), step);
  const Vec move = move_for(velocity, dither);
  Point end = p + move;
  const BlockingDoors blocking = walls.in_shut_door ? BlockingDoors::kNoDoors : BlockingDoors::kHoldingDoors;
  if (walls.near_door || walls.first.distance < kWallSkin + absolute(move.x) + absolute(move.y)) {
    end = slide(view.walls, p, move, blocking);
    velocity = (end - p) * (1 / kTimeStep);
  }
  Point landed = end;
  if (around.floor_links.first != around.floor_links.last) {
    const Point allowed = clip_at_floor_links(view.walls, around.floor_links, p, end, blocking);
    if (allowed.x != end.x || allowed.y != end.y) velocity = (allowed - p) * (1 / kTimeStep);
    end = allowed;
    landed = across_floor_link(around.floor_links, p, allowed);
  }
  landed.x = view.boundary.wrapped(landed.x);
  // The last turn could not tell whether there is an exit just beyond the jump.
  if (L::kTakesTurns && (landed.x != end.x || landed.y != end.y) && (drive.packed & kWaiting) == 0)
    mind.intent.flags = Intent::kNearAnExit;
  return {landed.x, landed.y, pack_velocity(velocity, dither), drive.packed};
}

}  // namespace crowdsim
