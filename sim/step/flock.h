// People in a flock steer by the others whom they can see.
#pragma once
#include "sim/step/neighbourhood.h"
#include "sim/step/steer.h"

namespace crowdsim {

/// This depth buffer holds the distance to the nearest body in each direction. One pass over the neighbours fills it,
/// whereas a ray to each neighbour would pass over all the others again.
class AngularDepthBuffer {
 public:
  static constexpr uint32_t kSectors = 128;

  /// The caller gives the room for a byte in each sector, as words that lie `stride` words apart. A GPU thus keeps the
  /// buffers of a warp in shared memory, each in a bank of its own.
  struct Room {
    static constexpr uint32_t kWords = kSectors / 4;
    uint32_t* words;
    uint32_t stride;
  };

  CROWDSIM_HOST_DEVICE AngularDepthBuffer(Room room, float range) : room_(room), per_metre_(254 / range) {
    for (size_t i = 0; i < Room::kWords; ++i) room.words[i * room.stride] = ~0U;
  }

  CROWDSIM_HOST_DEVICE void add(const Neighbour& other) const {
    const float square = dot(other.to, other.to);
    const float inverse = quick_inverse_root(square);
    const Vec side = left_of(other.to) * minimum(radius_of(other.body) * inverse, 1.F);
    // The body hides the sectors whose middles it covers.
    const auto first = static_cast<uint32_t>(rounded_product(angle_of(other.to - side), 1.F));
    const uint32_t count = (static_cast<uint32_t>(rounded_product(angle_of(other.to + side), 1.F)) - first) % kSectors;
    const uint8_t depth = depth_of(square * inverse);
    const uint32_t end = first + (count < kSectors / 2 ? count : 0);
    CROWDSIM_NO_UNROLL
    for (uint32_t sector = first; sector != end; ++sector) at(sector) = minimum(at(sector), depth);
  }
  [[nodiscard]] CROWDSIM_HOST_DEVICE bool hides(Vec to, float distance) const {
    return at(to_unsigned(static_cast<int32_t>(angle_of(to)))) < depth_of(distance);
  }

 private:
  [[nodiscard]] CROWDSIM_HOST_DEVICE uint8_t& at(uint32_t sector) const {
    return reinterpret_cast<uint8_t*>(room_.words + size_t{sector % kSectors / 4} * room_.stride)[sector % 4];
  }

  /// Returns a pseudo-angle from 0 to kSectors. It runs anticlockwise, along a diamond instead of a circle.
  CROWDSIM_HOST_DEVICE static float angle_of(Vec way) {
    const float root = quick_inverse_root(absolute(way.x) + absolute(way.y));
    const float x = way.x * root * root;
    return (way.y < 0 ? 3 + x : 1 - x) * (kSectors / 4.F);
  }
  [[nodiscard]] CROWDSIM_HOST_DEVICE uint8_t depth_of(float distance) const {
    return static_cast<uint8_t>(distance * per_metre_);
  }

  Room room_;
  float per_metre_;
};

/// Applies Reynolds's three rules for boids, among those in the same state who are in the field of view and not hidden
/// by a body.
CROWDSIM_HOST_DEVICE SteeringOutput flock(const Neighbourhood& context, AngularDepthBuffer::Room room) {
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
  const AngularDepthBuffer depths(room, state.range);
  context.for_each_neighbour(state.range, [&](const Neighbour& other) { depths.add(other); });
  // The signed squares compare as the cosines do, and need no root.
  const float least = state.least_cosine * absolute(state.least_cosine);
  const auto in_view = [&](Vec to) { return dot(to, heading) * absolute(dot(to, heading)) >= least * dot(to, to); };
  const bool clear = context.view.walls.none_near(context.at(), state.range) && context.machine.hazard_field.count == 0;
  context.for_each_neighbour(state.range, in_view, [&](const Neighbour& other) {
    const float inverse = quick_inverse_root(dot(other.to, other.to));
    const float distance = dot(other.to, other.to) * inverse;
    if (depths.hides(other.to, distance) || context.state_of(other) != context.record.state) return;
    if (!(clear && context.is_direct(other)) && !context.sees(other)) return;
    ++mates;
    add(centre, other.to * (1 / state.range));
    add(course, heading_of(other.body));
    add(crowding, other.to * (inverse * saturated(1 - distance * (1 / kElbowRoom))));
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
