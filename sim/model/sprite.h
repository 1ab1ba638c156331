#pragma once
#include "sim/model/person.h"

namespace crowdsim {

/// A sprite packs what the renderer needs of a person into 16 bytes. shaders/sprite.glsl reads it.
struct alignas(16) Sprite {
  static constexpr float kSpeedUnit = 1.F / 36;
  static constexpr float kRadiusStep = 0.04F / 3;

  Point at;
  /// From the lowest bit up, this holds 5 bits of radius, 1 bit for wanting to walk and 26 bits of id. It is 0 in an
  /// empty slot.
  uint32_t who = 0;
  uint32_t how = 0;  ///< This holds 14 bits of goal, then 9 bits for each axis of the velocity.

  Sprite() = default;
  CROWDSIM_HOST_DEVICE Sprite(Point where, Vec velocity, float radius, uint32_t id, uint32_t goal, bool eager)
      : at(where),
        who(id << 6 | (eager ? 32U : 0U) | static_cast<uint32_t>(rounded_product(radius - 0.1F, 1 / kRadiusStep) + 1)),
        how(goal | packed(velocity.x) << 14 | packed(velocity.y) << 23) {}

  [[nodiscard]] uint32_t id() const { return who >> 6; }
  [[nodiscard]] uint32_t goal() const { return how & 0x3FFF; }
  [[nodiscard]] Vec velocity() const {
    const auto word = static_cast<int32_t>(how);
    return Vec{signed_field<14, 9>(word), signed_field<23, 9>(word)} * kSpeedUnit;
  }

 private:
  CROWDSIM_HOST_DEVICE static uint32_t packed(float speed) {
    return static_cast<uint32_t>(clamped(rounded_product(speed, 1 / kSpeedUnit), -255, 255)) & 511;
  }
};

CROWDSIM_HOST_DEVICE Sprite sprite_of(const Body& body, const Mind& mind) {
  if (is_gone(body)) return {};
  const bool eager = (body.packed & (kNoRoute | ~0xFFFF)) != 0 && !is_waiting(body);
  return {position_of(body), velocity_of(body), radius_of(body), mind.id, mind.goal, eager};
}

}  // namespace crowdsim
