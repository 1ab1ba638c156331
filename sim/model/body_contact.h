// This is the part of the default model that runs in every step. Bodies are elastic discs of 80 kg:
//
//   a = (target - v) / relaxation - drag (pressure / 1 kN/m) v + pushes of people and walls
//
// A push is (strength + damping (closing speed)) max(1 - gap / reach, 0)^2 + stiffness max(-gap, 0). The drag stands
// for the friction on someone who is wedged in, and makes a crush slower than an orderly crowd.
#pragma once
#include "sim/model/agent_input.h"
#include "sim/model/calibrated_values.h"

namespace crowdsim {

class BodyContact {
 public:
  /// Beside a wall people turn their shoulders, and then need this share of their width.
  static constexpr float kTurnedShare = 0.8F;

  explicit BodyContact(const CalibratedValues& values)
      : values_(values),
        per_reach_(1 / values.reach),
        strength_(values.strength / kSumUnit),
        damping_(values.damping * kVelocityUnit / kSumUnit),
        stiffness_(values.stiffness / kSumUnit),
        rate_(1 / values.relaxation),
        per_wall_reach_(1 / values.wall_reach),
        drag_(values.drag / 1000) {}

  [[nodiscard]] CROWDSIM_HOST_DEVICE static float contact_range(float radii) {
    return (radii + kContactGap) * kRootError;
  }
  [[nodiscard]] CROWDSIM_HOST_DEVICE float open_distance(const AgentInput& agent) const {
    return agent.radius + values_.wall_reach +
           top_speed(agent.speed + Intent::kSpeedUnit) * (kStepsPerTurn * kTimeStep);
  }

  template <class F>
  CROWDSIM_HOST_DEVICE void contact(const BodyOf<IntOf<F>>& self, const Drive<F>& drive, const Offset<F>& to,
                                    const BodyOf<IntOf<F>>& other, Push<F>& sum) const {
    const F zero(0.F);
    const F inverse = rough_inverse_root(to.square);
    const F gap = mul_add(to.square * inverse, F(kMetresPerUnit),
                          mul_add(radius_steps(other), F(-kRadiusUnit), -radius_of(self)));
    const VecOf<F> normal = VecOf<F>{to.x, to.y} * inverse;
    const F near = saturated(mul_add(-gap, select(braces(drive), F(kAtTouchOnly), F(per_reach_)), F(1.F)));
    const F parting = dot(unpack_pair(other.velocity) - unpack_pair(self.velocity), normal);
    const F push = maximum(mul_add(minimum(near * near, contact_share(gap)),
                                   mul_add(parting, F(-damping_), F(strength_)), F(-stiffness_) * minimum(gap, zero)),
                           zero);
    accumulate(sum.x, push, normal.x);
    accumulate(sum.y, push, normal.y);
  }

  [[nodiscard]] CROWDSIM_HOST_DEVICE Vec wall_push(const Drive<float>& drive, float radius,
                                                   const WallContact& wall) const {
    const float gap = mul_add(radius, -kTurnedShare, wall.distance);
    const float near = braces(drive) ? 0 : saturated(1 - gap * per_wall_reach_);
    return without_braking(wall.normal * (values_.wall_strength * near * near), drive.heading) -
           wall.normal * (values_.stiffness * minimum(gap, 0.F));
  }

  template <class F>
  [[nodiscard]] CROWDSIM_HOST_DEVICE VecOf<F> next_velocity(VecOf<F> velocity, const Drive<F>& drive,
                                                            const Push<F>& push, VecOf<F> walls) const {
    VecOf<F> pushes = VecOf<F>{to_float(push.x), to_float(push.y)} * F(-kSumUnit) + walls;
    if (any(braces(drive))) {
      const VecOf<F> resisted = capped(pushes, F(kFooting));
      pushes = pushes - resisted * select(braces(drive), F(1.F), F(0.F));
    }
    const F rate = select(braces(drive), F(kBracing * rate_), F(rate_));
    const F drag = minimum(drive.pressure * F(drag_), F(kMostDrag));
    return capped(velocity + ((drive.target - velocity) * rate - velocity * drag + pushes) * F(kTimeStep),
                  top_speed(drive.speed));
  }

 protected:
  static constexpr float kSumUnit = 1.F / 4096;
  static constexpr float kBodyMass = 80;  ///< It is in kg.
  /// This is one over a reach of 1 mm, so those who stand by choice yield only to contact.
  static constexpr float kAtTouchOnly = 1000;

  /// Returns how much of a push at this gap, at the most, acts in every step.
  template <class F>
  [[nodiscard]] CROWDSIM_HOST_DEVICE static F contact_share(F gap) {
    return saturated(mul_add(gap, F(-1 / kContactGap), F(1.F)));
  }

  // NOLINTBEGIN(*-non-private-member-variables-in-classes): a decision takes the gentle part of the same pushes
  CalibratedValues values_;
  // These are parameters in the units of the pair loop.
  float per_reach_;
  float strength_;
  float damping_;
  float stiffness_;
  // NOLINTEND(*-non-private-member-variables-in-classes)

 private:
  /// Bodies push each other in every step once the gap between them is below this many metres.
  static constexpr float kContactGap = 0.1F;
  /// This factor on a search's range covers the error of rough_inverse_root().
  static constexpr float kRootError = 1.004F;
  /// Those who stand by choice hold their ground against this many m/s^2, which is 160 N.
  static constexpr float kFooting = 2;
  /// They come to rest this many times as fast as others adjust their velocity.
  static constexpr float kBracing = 3;
  /// This many 1/s keep a step stable.
  static constexpr float kMostDrag = 25;

  /// Returns whether someone stands by choice.
  template <class F>
  [[nodiscard]] CROWDSIM_HOST_DEVICE static auto braces(const Drive<F>& drive) -> decltype(F{} < F{}) {
    return drive.speed + to_float(drive.packed & IntOf<F>(kNoRoute)) < F(kVelocityUnit / 2);
  }
  template <class F>
  [[nodiscard]] CROWDSIM_HOST_DEVICE static F top_speed(F desired) {
    return clamped(F(1.2F) * desired, F(1.F), F(float{kHighestSpeed}));
  }

  float rate_;
  float per_wall_reach_;
  float drag_;
};

}  // namespace crowdsim
