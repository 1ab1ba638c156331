// This is the classic social force model, after Helbing:
//
//   a_i = (s_i e_i - v_i) / relaxation
//         + sum_j [strength exp(g / falloff) (1 - anisotropy + anisotropy cos phi) + stiffness max(g, 0)] n_ij
//
// The sum is over every j nearer than `range`. g = r_i + r_j - d is the overlap, n_ij points from j to i, e_i is the
// desired direction, s_i is the desired speed and phi is the angle between e_i and the direction to j. A wall acts like
// a neighbour of radius 0, with its own strength and falloff.
#pragma once
#include <array>

#include "sim/model/agent_input.h"
#include "sim/model/parameter.h"

namespace crowdsim {

/// This is the simplest movement model. models.h describes the interface that it implements.
class Classic {
 public:
  struct Values {
    float relaxation = 0.5F;
    float strength = 3;
    float falloff = 0.3F;
    float anisotropy = 0.35F;
    float stiffness = 500;
    float range = 2;
    float max_speed = 2;
    float wall_strength = 3;
    float wall_falloff = 0.1F;
  };
  using Parameter = ParameterOf<Values>;
  static constexpr std::array kParameters{
      Parameter{"relaxation", &Values::relaxation, 0.05, 5, "s", "Time to reach the desired velocity"},
      Parameter{"strength", &Values::strength, 0, 50, "m/s^2", "Repulsion between two people who touch"},
      Parameter{"falloff", &Values::falloff, 0.05, 2, "m", "Distance over which repulsion falls by a factor e"},
      Parameter{"anisotropy", &Values::anisotropy, 0, 0.5, "", "0: alike all round; 0.5: nothing is felt from behind"},
      Parameter{"stiffness", &Values::stiffness, 0, 2000, "1/s^2", "Push per metre of overlap"},
      Parameter{"range", &Values::range, 1, kLongestRange, "m", "People farther apart do not interact"},
      Parameter{"max_speed", &Values::max_speed, 0.5, kHighestSpeed, "m/s", "Cap on speed, unless more is desired"},
      Parameter{"wall_strength", &Values::wall_strength, 0, 50, "m/s^2", "Repulsion from a wall at touch"},
      Parameter{"wall_falloff", &Values::wall_falloff, 0.02, 0.3, "m", "Distance over which that falls by a factor e"},
  };

  /// It meets every pair in every step, as the programs do with which it is compared.
  static constexpr bool kTakesTurns = false;
  static constexpr bool kWallsHidePeople = false;
  static constexpr float kTurnedShare = 1;

  explicit Classic(const Values& values)
      : values_(values),
        range_square_(square_of(values.range)),
        decay_(kLog2E / values.falloff * kMetresPerUnit),
        wall_decay_(kLog2E / values.wall_falloff),
        even_(values.strength * (1 - values.anisotropy) / kLargestForce),
        uneven_(values.strength * values.anisotropy / kLargestForce),
        spring_(values.stiffness / kLargestForce * kMetresPerUnit),
        rate_(1 / values.relaxation) {}

  [[nodiscard]] CROWDSIM_HOST_DEVICE float range() const { return values_.range; }

  [[nodiscard]] CROWDSIM_HOST_DEVICE float contact_range(float /*radii*/) const { return values_.range; }
  [[nodiscard]] CROWDSIM_HOST_DEVICE static float open_distance(const AgentInput& /*agent*/) { return kWallReach; }

  template <class F>
  CROWDSIM_HOST_DEVICE void contact(const BodyOf<IntOf<F>>& self, const Drive<F>& drive, const Offset<F>& to,
                                    const BodyOf<IntOf<F>>& other, Push<F>& sum) const {
    const VecOf<F> facing = drive.heading * F(uneven_);
    const F inverse = quick_inverse_root(to.square);
    const F touch = mul_add(radius_steps(other), F(kRadiusUnit * kUnitsPerMetre), radius_of(self) * F(kUnitsPerMetre));
    const F overlap = mul_add(-to.square, inverse, touch);
    const F weight = mul_add(mul_add(facing.x, to.x, facing.y * to.y), inverse, F(even_));
    const F force = saturated(mul_add(power_of_two(overlap, F(decay_)), weight, saturated(F(spring_) * overlap)));
    const F scale = select(to.square < F(range_square_), force * inverse, F(0.F));
    accumulate_finely(sum.x, scale, to.x);
    accumulate_finely(sum.y, scale, to.y);
  }

  [[nodiscard]] CROWDSIM_HOST_DEVICE Vec wall_push(const Drive<float>& drive, float radius,
                                                   const WallContact& wall) const {
    const float overlap = radius - wall.distance;
    const Vec repulsion = wall.normal * (values_.wall_strength * power_of_two(overlap, wall_decay_));
    return without_braking(repulsion, drive.heading) + wall.normal * (values_.stiffness * maximum(overlap, 0.F));
  }

  template <class F>
  [[nodiscard]] CROWDSIM_HOST_DEVICE VecOf<F> next_velocity(VecOf<F> velocity, const Drive<F>& drive,
                                                            const Push<F>& push, VecOf<F> walls) const {
    const VecOf<F> own = (drive.target - velocity) * F(rate_);
    const VecOf<F> crowd = VecOf<F>{to_float(push.x), to_float(push.y)} * F(-kLargestForce * kFineStep);
    return capped(velocity + (own + crowd + walls) * F(kTimeStep), maximum(F(values_.max_speed), drive.speed));
  }

 private:
  /// One neighbour pushes with at most this many m/s^2. Forces are held as fractions of it, since a GPU clamps to [0,
  /// 1] for free.
  static constexpr float kLargestForce = 1024;

  Values values_;
  // These are parameters in fixed-point units and in fractions of kLargestForce, which keeps conversions out of the
  // pair loop.
  float range_square_;
  float decay_;
  float wall_decay_;
  float even_;
  float uneven_;
  float spring_;
  float rate_;
};

}  // namespace crowdsim
