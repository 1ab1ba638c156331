// These steering behaviours move people without a flow field: to a spot, at random, after or away from someone, and in
// a flock.
#pragma once
#include "sim/step/perceive.h"

namespace crowdsim {

/// This tells the walk what to do until the next tick.
struct SteeringOutput {
  Vec heading;  ///< A zero heading means standing still.
  float pace = 1;
  bool routed = false;  ///< If it is set, the person follows the flow field of BehaviourRecord::goal instead.
};

inline constexpr float kOnSpot = 0.2F;

/// Steers to a spot. It slows down on the last metre, and counts the ticks without headway.
CROWDSIM_HOST_DEVICE SteeringOutput approach(TickContext& context, Point spot) {
  constexpr float kHeadway = 0.08F;  // Below this speed in m/s a person is held up.
  const Vec to = spot - context.at();
  const float distance = length(to);
  if (distance < kOnSpot) return {};
  uint8_t& held = context.record.held;
  held =
      static_cast<uint8_t>(clamped(held + (dot(velocity_of(context.body), to) < kHeadway * distance ? 1 : -1), 0, 255));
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

/// Steers to within a metre of the nearest leader, or else to where one was last seen.
CROWDSIM_HOST_DEVICE SteeringOutput follow(TickContext& context) {
  constexpr float kDistance = 1;
  constexpr uint8_t kPatience = 50;
  BehaviourRecord& record = context.record;
  const Vec to = nearest_in(context, context.current_state().choices, context.current_state().range);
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

CROWDSIM_HOST_DEVICE SteeringOutput flee_from(TickContext& context) {
  const Vec to = nearest_in(context, context.current_state().choices, context.current_state().range);
  context.record.phase = dot(to, to) > 0 ? Phase::kNearing : Phase::kThere;
  return dot(to, to) > 0 ? SteeringOutput{avoid_walls(context, unit(to) * -1)} : SteeringOutput{};
}

/// This depth buffer holds the distance to the nearest body in each direction. One pass over the neighbours fills it,
/// whereas a ray to each neighbour would pass over all the others again.
class AngularDepthBuffer {
 public:
  CROWDSIM_HOST_DEVICE explicit AngularDepthBuffer(float range) : per_metre_(254 / range) {
    memset(depths_, 0xFF, sizeof depths_);
  }

  CROWDSIM_HOST_DEVICE void add(const Neighbour& other) {
    const float distance = length(other.to);
    const Vec side = left_of(other.to) * (radius_of(other.body) / maximum(distance, radius_of(other.body)));
    // The body hides the sectors whose middles it covers.
    const auto first = static_cast<uint32_t>(rounded_product(angle_of(other.to - side), 1.F));
    const uint32_t count = (static_cast<uint32_t>(rounded_product(angle_of(other.to + side), 1.F)) - first) % kSectors;
    for (uint32_t i = 0; i < count && count < kSectors / 2; ++i)
      depths_[(first + i) % kSectors] = minimum(depths_[(first + i) % kSectors], depth_of(distance));
  }
  [[nodiscard]] CROWDSIM_HOST_DEVICE bool hides(Vec to) const {
    return depths_[static_cast<uint32_t>(angle_of(to)) % kSectors] < depth_of(length(to));
  }

 private:
  static constexpr uint32_t kSectors = 128;

  /// Returns a pseudo-angle from 0 to kSectors. It runs anticlockwise, along a diamond instead of a circle.
  CROWDSIM_HOST_DEVICE static float angle_of(Vec way) {
    const float x = way.x / maximum(absolute(way.x) + absolute(way.y), 1e-9F);
    return (way.y < 0 ? 3 + x : 1 - x) * (kSectors / 4.F);
  }
  [[nodiscard]] CROWDSIM_HOST_DEVICE uint8_t depth_of(float distance) const {
    return static_cast<uint8_t>(distance * per_metre_);
  }

  float per_metre_;
  uint8_t depths_[kSectors];  // NOLINT(modernize-avoid-c-arrays): std::array's members are host functions
};

/// Applies Reynolds's three rules for boids, among those in the same state who are in the field of view and not hidden
/// by a body.
CROWDSIM_HOST_DEVICE SteeringOutput flock(const TickContext& context) {
  constexpr float kUnit = 4096;
  constexpr float kElbowRoom = 1.2F;  // People steer apart within this many metres.
  constexpr float kTurning = 0.25F;   // This is the turn in one tick for each unit of urge.
  const StateDef& state = context.current_state();
  const Vec heading = own_heading(context);
  int32_t mates = 0;
  Point centre;  // These three are integer sums, scaled by kUnit.
  Point course;
  Point crowding;
  const auto add = [&](Point& sum, Vec value) {
    sum = shifted(sum, {rounded_product(value.x, kUnit), rounded_product(value.y, kUnit)});
  };
  AngularDepthBuffer depths(state.range);
  context.for_each_neighbour(state.range, [&](const Neighbour& other) { depths.add(other); });
  context.for_each_neighbour(state.range, [&](const Neighbour& other) {
    const float distance = length(other.to);
    if (dot(other.to, heading) < state.least_cosine * distance || context.state_of(other) != context.record.state)
      return;
    if (depths.hides(other.to) || !context.sees(other)) return;
    ++mates;
    add(centre, other.to * (1 / state.range));
    add(course, heading_of(other.body));
    add(crowding, unit(other.to) * saturated(1 - distance * (1 / kElbowRoom)));
  });
  if (mates == 0) return roam(context);
  const auto value = [&](Point sum) { return Vec{to_float(sum.x), to_float(sum.y)} * (1 / kUnit); };
  const Vec urge =
      (value(centre) * state.cohesion + (value(course) - heading * to_float(mates)) * (2 * state.alignment)) *
          (1 / to_float(mates)) -
      value(crowding) * state.separation;
  const float jitter = 0.1F * (random_fraction(context.random_per_tick(2)) - 0.5F);
  const float turn = clamped(mul_add(dot(urge, left_of(heading)), kTurning, jitter), -0.6F, 0.6F);
  return {avoid_walls(context, unit(heading + left_of(heading) * turn)),
          clamped(mul_add(dot(urge, heading), 0.4F, 1.F), 0.5F, 1.3F)};
}

}  // namespace crowdsim
