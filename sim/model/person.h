// The state of one person is a Body and a Mind: 24 bytes, all integers. People are sorted by cell in every step.
#pragma once
#include "sim/core/vec.h"

namespace crowdsim {

inline constexpr float kTimeStep = 1.F / 60;
/// Returns the number of the step that is nearest to a time.
inline uint32_t step_at(double seconds) { return static_cast<uint32_t>(std::lround(seconds * 60)); }

inline constexpr float kVelocityUnit = 1.F / 4096;  ///< It is in m/s.
inline constexpr float kRadiusUnit = 0.002F;        ///< It is in metres.
inline constexpr float kHeadingUnit = 1.F / 127;

inline constexpr double kSmallestRadius = 0.1;
inline constexpr double kLargestRadius = 0.5;
inline constexpr double kHighestSpeed = 7;

/// A body holds what neighbours can perceive of a person, and is read in one 16-byte load. `I` is int32_t or a SIMD
/// vector of them.
template <class I>
struct alignas(sizeof(I) < 16 ? 16 : sizeof(I)) BodyOf {
  I x;
  I y;
  I velocity;  ///< The low half holds x and the high half y, in kVelocityUnit.
  I packed;    ///< From the lowest byte up, this holds the radius, the flags, and the x and y of the desired direction.
};
using Body = BodyOf<int32_t>;

/// This flag marks someone who arrived in the last step. The next sort drops their slot.
inline constexpr int32_t kGone = 1 << 8;

/// This flag marks someone who stands until their pre-movement time is over.
inline constexpr int32_t kWaiting = 1 << 9;

/// This flag marks someone who stands because no route or path leads to their goal.
inline constexpr int32_t kNoRoute = 1 << 10;

/// This flag marks someone who has turned back from congestion before, and is slow to do so again.
inline constexpr int32_t kTurnedBack = 1 << 11;

/// The other flag bits hold a priority, which decides the right of way. People with the same goal have the same
/// priority.
inline constexpr int32_t kPriorityBits = 0xF000;

/// A mind holds the private part of a person's state, which the movement models never read of a neighbour.
struct alignas(8) Mind {
  uint32_t id;     ///< Ids count from 0.
  uint16_t speed;  ///< This is the desired speed, in kVelocityUnit.
  uint16_t goal;   ///< This is an index into the world's goals.
};

/// An arrival records when and where a person left the plan. Arrays of them are indexed by id.
struct ArrivalRecord {
  uint32_t step = 0;  ///< It is 0 until they arrive.
  uint32_t exit = 0;
};

/// Returns, as a float, the signed field of `bits` bits that starts at bit `first`.
template <int first, int bits, class I>
CROWDSIM_HOST_DEVICE auto signed_field(I word) {
  return to_float((word << (32 - first - bits)) >> (32 - bits));
}

CROWDSIM_HOST_DEVICE int32_t pack_pair(int32_t low, int32_t high) { return (low & 0xFFFF) | (high << 16); }
CROWDSIM_HOST_DEVICE Vec unpack_pair(int32_t word) { return {signed_field<0, 16>(word), signed_field<16, 16>(word)}; }

CROWDSIM_HOST_DEVICE int32_t pack_heading(Vec direction) {
  return ((rounded_product(direction.x, 127.F) & 0xFF) << 16) | (rounded_product(direction.y, 127.F) << 24);
}

template <class I>
CROWDSIM_HOST_DEVICE auto radius_steps(const BodyOf<I>& body) {
  return to_float(body.packed & I(0xFF));
}
#ifdef __CUDA_ARCH__
// This takes one instruction, where the compiler would use two.
CROWDSIM_HOST_DEVICE float radius_steps(const Body& body) {
  float steps = 0;
  asm("cvt.rn.f32.u8 %0, %1;" : "=f"(steps) : "r"(body.packed));
  return steps;
}
#endif

CROWDSIM_HOST_DEVICE int32_t priority_of(uint32_t number) { return static_cast<int32_t>(number << 12) & kPriorityBits; }

CROWDSIM_HOST_DEVICE Point position_of(const Body& body) { return {body.x, body.y}; }
CROWDSIM_HOST_DEVICE Vec velocity_of(const Body& body) { return unpack_pair(body.velocity) * kVelocityUnit; }
CROWDSIM_HOST_DEVICE float radius_of(const Body& body) { return radius_steps(body) * kRadiusUnit; }
CROWDSIM_HOST_DEVICE bool is_gone(const Body& body) { return (body.packed & kGone) != 0; }
CROWDSIM_HOST_DEVICE bool is_waiting(const Body& body) { return (body.packed & kWaiting) != 0; }
CROWDSIM_HOST_DEVICE Vec heading_of(const Body& body) {
  return unit({signed_field<16, 8>(body.packed), signed_field<24, 8>(body.packed)});
}

}  // namespace crowdsim
