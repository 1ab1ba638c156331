// These steering behaviours move people without a flow field: to a spot, at random, and after or away from someone.
#pragma once
#include "sim/step/tick_context.h"

namespace crowdsim {

/// This tells the walk what to do until the next tick.
struct SteeringOutput {
  Vec heading;  ///< A zero heading means standing still.
  float pace = 1;
  bool routed = false;   ///< If it is set, the person follows the flow field of BehaviourRecord::goal instead.
  bool by_path = false;  ///< If it is set, they follow their PathFollower instead.
};

inline constexpr float kOnSpot = 0.2F;

/// Counts up BehaviourRecord::held for someone who makes no headway along the unit vector `way`, and otherwise down.
CROWDSIM_HOST_DEVICE void count_headway(TickContext& context, Vec way) {
  constexpr float kHeadway = 0.08F;  // Below this speed in m/s a person is held up.
  uint8_t& held = context.record.held;
  held = static_cast<uint8_t>(clamped(held + (dot(velocity_of(context.body), way) < kHeadway ? 1 : -1), 0, 255));
}

/// Steers to a spot. It slows down on the last metre, and counts the ticks without headway.
CROWDSIM_HOST_DEVICE SteeringOutput approach(TickContext& context, Point spot) {
  const Vec to = spot - context.at();
  const float distance = length(to);
  if (distance < kOnSpot) return {};
  count_headway(context, to * (1 / distance));
  // Aiming at where the present velocity leaves off keeps people from circling the spot.
  return {unit(to - capped(velocity_of(context.body) * 0.3F, 0.7F * distance)), minimum(distance + 0.15F, 1.F)};
}

/// Returns the direction nearest to `heading` that has room ahead.
CROWDSIM_HOST_DEVICE Vec avoid_walls(const TickContext& context, Vec heading) {
  constexpr float kFeeler = 2;
  Vec turn{1, 0};
  for (int32_t attempt = 0; attempt < 12; ++attempt) {
    if (attempt % 2 == 1) turn = turn * 0.8660254F + left_of(turn) * 0.5F;
    const float side = (attempt + static_cast<int32_t>(context.id & 1)) % 2 == 0 ? 1.F : -1.F;
    const Vec way = heading * turn.x + left_of(heading) * (side * turn.y);
    if (context.has_way_to(context.at() + way * kFeeler)) return way;
  }
  return heading * -1;
}

/// Walks roughly in a direction, and counts the ticks without headway.
CROWDSIM_HOST_DEVICE SteeringOutput step_towards(TickContext& context, Vec direction, float pace = 1) {
  const Vec heading = avoid_walls(context, direction);
  count_headway(context, heading);
  return {heading, pace};
}

/// Returns the present heading, or a random one for someone who has been standing.
CROWDSIM_HOST_DEVICE Vec own_heading(const TickContext& context) {
  const Vec heading = heading_of(context.body);
  return dot(heading, heading) > 0 ? heading : unit(unpack_pair(static_cast<int32_t>(context.random_per_tick(1) | 1)));
}

CROWDSIM_HOST_DEVICE SteeringOutput roam(const TickContext& context) {
  const Vec heading = own_heading(context);
  return {avoid_walls(
      context, unit(heading + left_of(heading) * (0.4F * (random_fraction(context.random_per_tick(2)) - 0.5F))))};
}

/// Steers to within a metre of the nearest leader, who is at `to`, or else to where one was last seen.
CROWDSIM_HOST_DEVICE SteeringOutput follow(TickContext& context, Vec to) {
  constexpr float kDistance = 1;
  constexpr uint8_t kPatience = 50;
  BehaviourRecord& record = context.record;
  if (dot(to, to) > 0) {
    record.spot = context.at() + to;
    record.phase = Phase::kNearing;
    record.held = 0;
    return length(to) < kDistance ? SteeringOutput{}
                                  : SteeringOutput{unit(to), minimum(length(to) - kDistance + 0.3F, 1.F)};
  }
  if (record.phase == Phase::kNearing) {
    const Point spot = context.view.atlas.beside(record.spot, context.at());
    const SteeringOutput steering = approach(context, spot);
    if (length(spot - context.at()) >= kOnSpot && record.held < kPatience) return {steering.heading};
  }
  record.phase = Phase::kThere;
  return {};
}

CROWDSIM_HOST_DEVICE SteeringOutput flee_from(TickContext& context, Vec to) {
  context.record.phase = dot(to, to) > 0 ? Phase::kNearing : Phase::kThere;
  return dot(to, to) > 0 ? SteeringOutput{avoid_walls(context, unit(to) * -1)} : SteeringOutput{};
}

}  // namespace crowdsim
