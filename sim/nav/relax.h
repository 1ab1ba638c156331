// These are the update rules of the fast sweeping method, by which a cell's travel time follows from its neighbours'
// times. Both back ends use them. Each is a monotone function of integers under which every move takes time, so it has
// one fixed point, whatever the order of the updates.
//
// A rule looks along one axis, at the neighbour ahead and the two beside that. A whole line of cells can thus be
// updated at once from the line before it, and four such sweeps carry a front across a tile at any angle.
#pragma once
#include "sim/nav/cell.h"

namespace crowdsim {

/// A cell with no route has this time. There is room above it to add a move's cost without overflow.
inline constexpr uint32_t kFar = 0xF0000000;

/// Returns the time with which a cell starts when its field is solved from scratch. Only targets keep theirs.
CROWDSIM_HOST_DEVICE uint32_t cleared(uint32_t time) { return time == 0 ? 0 : kFar; }

/// These are the times of the neighbour ahead along an axis, and of the diagonal neighbours on either side of it.
struct Ahead {
  uint32_t middle;
  uint32_t left;
  uint32_t right;
};

/// Gathers the three times along an axis. `time_at(step)` gives the time of the neighbour at that offset.
template <class TimeAt>
CROWDSIM_HOST_DEVICE Ahead ahead_of(unsigned axis, const TimeAt& time_at) {
  return {time_at(step_of(axis)), time_at(step_of(axis + 1)), time_at(step_of(axis + 7))};
}

/// This bias is added to times while they include the anisotropic part of a congestion cost, which may be negative.
inline constexpr uint32_t kCongestionBias = 1 << 20;
CROWDSIM_HOST_DEVICE uint32_t finite_or_far(uint32_t time) { return time < kFar - kCongestionBias ? time : kFar; }

/// Returns a neighbour's time, or kFar if the cell has no link to it. It has no branch, so that compilers vectorise it.
CROWDSIM_HOST_DEVICE uint32_t if_linked(Cell cell, unsigned direction, uint32_t time) {
  return maximum(time, ((cell >> direction % 8 & 1) - 1) & kFar);
}

/// This rule solves the eikonal equation |grad T| = cost. A route may leave a cell for any point on the line between an
/// axis neighbour and a diagonal one, so it runs at any angle.
struct Eikonal {
  static constexpr bool kCongested = true;

  struct Move {
    uint32_t time;
    uint32_t cost;
    uint32_t lead;  ///< The diagonal neighbour's time is this much less than that of the one ahead.
    float turn;     ///< It is 1 if that neighbour is to the left, and otherwise -1.
  };

  CROWDSIM_HOST_DEVICE static Move best_move(Cell cell, CongestionCost congestion_cost, unsigned axis, Ahead ahead) {
    const auto extra = static_cast<int32_t>(congestion_cost & 0xFFFF) * 8;
    const Point anisotropy{extra * (static_cast<int32_t>(congestion_cost << 8) >> 24) >> 7,
                           extra * (static_cast<int32_t>(congestion_cost) >> 24) >> 7};
    const auto via = [&](unsigned direction, uint32_t time) {
      const Point step = step_of(direction);
      return if_linked(cell, direction, time) + kCongestionBias +
             static_cast<uint32_t>(anisotropy.x * step.x + anisotropy.y * step.y);
    };
    const uint32_t middle = via(axis, ahead.middle);
    const uint32_t left = via(axis + 1, ahead.left);
    const uint32_t right = via(axis + 7, ahead.right);
    const uint32_t diagonal = minimum(left, right);
    const uint32_t cost = cost_of(cell) + static_cast<uint32_t>(extra);
    const uint32_t lead = middle - minimum(middle, diagonal);
    // Up to this lead the root's slope stays far enough below 1 that float rounding, which grows with the cost, leaves
    // the rule monotone. That holds for costs below 2^20.
    const uint32_t most_lead = (cost * 177 >> 8) - (maximum(cost, 1U << 17) - (1U << 17)) / 16;
    const float side = to_float(static_cast<int32_t>(minimum(lead, most_lead)));
    const float whole = to_float(static_cast<int32_t>(cost));
    const float rounded_up = square_root(mul_add(-side, side, whole * whole)) + 0.5F;
    const auto rest = static_cast<uint32_t>(static_cast<int32_t>(rounded_up));
    const uint32_t time = minimum(middle + rest, diagonal + cost + ((cost * 1697 + 2048) >> 12));
    return {finite_or_far(time - kCongestionBias), cost, lead, left <= right ? 1.F : -1.F};
  }

  CROWDSIM_HOST_DEVICE static uint32_t time(Cell cell, CongestionCost congestion_cost, unsigned axis, Ahead ahead) {
    return best_move(cell, congestion_cost, axis, ahead).time;
  }
};

/// This rule gives the octile distance, by steps to the eight neighbours only. 1393 / 985 is the square root of 2 to
/// within 3e-7.
struct Octile {
  static constexpr bool kCongested = false;

  CROWDSIM_HOST_DEVICE static uint32_t step_cost(uint32_t cost, unsigned direction) {
    return cost * (direction % 2 == 0 ? 985 : 1393) >> 12;
  }
  CROWDSIM_HOST_DEVICE static uint32_t time(Cell cell, CongestionCost /*congestion_cost*/, unsigned axis, Ahead ahead) {
    const uint32_t diagonal = minimum(if_linked(cell, axis + 1, ahead.left), if_linked(cell, axis + 7, ahead.right));
    return finite_or_far(minimum(if_linked(cell, axis, ahead.middle) + step_cost(cost_of(cell), 0),
                                 diagonal + step_cost(cost_of(cell), 1)));
  }
};

/// Returns a cell's time if its neighbours still account for it, and otherwise kFar. The repair of a field begins by
/// invalidating times in this way.
template <class TimeAt>
CROWDSIM_HOST_DEVICE uint32_t if_supported(uint32_t own, Cell cell, CongestionCost congestion_cost,
                                           const TimeAt& time_at) {
  const auto via = [&](unsigned axis) { return Eikonal::time(cell, congestion_cost, axis, ahead_of(axis, time_at)); };
  const uint32_t least = minimum(minimum(minimum(via(0), via(2)), minimum(via(4), via(6))), cell == kGhost ? 1 : kFar);
  return least - 1 <= own - 1 ? own : kFar;  // Subtracting one makes a target's 0 the largest value, so it stays.
}

/// Returns the FlowDirection of a cell in a solved field. `open` is the cell's direction with every door open, or 0
/// while those are being solved.
template <class TimeAt>
CROWDSIM_HOST_DEVICE uint32_t direction_at(uint32_t own, Cell cell, CongestionCost congestion_cost, uint32_t open,
                                           const TimeAt& time_at) {
  Eikonal::Move best = Eikonal::best_move(cell, congestion_cost, 0, ahead_of(0, time_at));
  Vec forward{1, 0};
  const auto consider = [&](unsigned axis) {
    const Eikonal::Move move = Eikonal::best_move(cell, congestion_cost, axis, ahead_of(axis, time_at));
    const bool better = move.time < best.time;
    forward = {better ? to_float(step_of(axis).x) : forward.x, better ? to_float(step_of(axis).y) : forward.y};
    best = {minimum(move.time, best.time), move.cost, better ? move.lead : best.lead, better ? move.turn : best.turn};
  };
  consider(2);
  consider(4);
  consider(6);
  const float sine = minimum(
      to_float(static_cast<int32_t>(minimum(best.lead, best.cost))) / to_float(static_cast<int32_t>(best.cost | 1)),
      0.70710678F);
  const Vec way = forward * square_root(mul_add(-sine, sine, 1.F)) + left_of(forward) * (best.turn * sine);
  const uint32_t routed = own == 0 ? make_direction(kInExit) : make_direction(kOnRoute, way);
  const uint32_t cut_off = kind_of(open) == kOnRoute ? make_direction(kCutOff) : open;
  return (own == kFar ? cut_off : routed) | (open & kNearExit);
}

/// Returns whether the change of a cell's time from `before` to `after` can matter to a neighbour whose time is
/// `beside`.
CROWDSIM_HOST_DEVICE bool affects_neighbour(uint32_t before, uint32_t after, uint32_t beside) {
  return after < before ? after < beside : after > before && before < beside && beside != kFar;
}

}  // namespace crowdsim
