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

  template <class F>
  struct Self {
    F radius;
    F facing_x;  ///< This is the desired direction times the anisotropic part of the strength.
    F facing_y;
  };
  template <class F>
  struct Sums {
    IntOf<F> x;
    IntOf<F> y;
  };

  explicit Classic(const Values& values)
      : values_(values),
        decay_(kLog2E / values.falloff * kMetresPerUnit),
        wall_decay_(kLog2E / values.wall_falloff),
        even_(values.strength * (1 - values.anisotropy) / kLargestForce),
        uneven_(values.strength * values.anisotropy / kLargestForce),
        spring_(values.stiffness / kLargestForce * kMetresPerUnit),
        rate_(1 / values.relaxation) {}

  [[nodiscard]] CROWDSIM_HOST_DEVICE float range() const { return values_.range; }

  [[nodiscard]] CROWDSIM_HOST_DEVICE Self<float> prepare(const AgentInput& agent, const WallView& /*walls*/,
                                                         Point /*p*/) const {
    return {agent.radius * kUnitsPerMetre, agent.heading.x * uneven_, agent.heading.y * uneven_};
  }

  template <class F>
  CROWDSIM_HOST_DEVICE void interact(const Self<F>& self, const Offset<F>& to, const BodyOf<IntOf<F>>& other,
                                     Sums<F>& sums) const {
    const F inverse = quick_inverse_root(to.square);
    const F touch = mul_add(radius_steps(other), F(kRadiusUnit * kUnitsPerMetre), self.radius);
    const F overlap = mul_add(-to.square, inverse, touch);
    const F weight = mul_add(mul_add(self.facing_x, to.x, self.facing_y * to.y), inverse, F(even_));
    const F force = saturated(mul_add(power_of_two(overlap, F(decay_)), weight, saturated(F(spring_) * overlap)));
    const F scale = select(to.in_range, force * inverse, F(0.F));
    accumulate_finely(sums.x, scale, to.x);
    accumulate_finely(sums.y, scale, to.y);
  }

  /// Combines the sums over two sets of neighbours.
  template <class F>
  CROWDSIM_HOST_DEVICE static Sums<F> merged(const Sums<F>& a, const Sums<F>& b) {
    return {wrapping_add(a.x, b.x), wrapping_add(a.y, b.y)};
  }

  [[nodiscard]] CROWDSIM_HOST_DEVICE Vec next_velocity(const AgentInput& agent, const Sums<float>& sums) const {
    const Vec drive = (agent.heading * agent.speed - agent.velocity) * rate_;
    const Vec crowd = Vec{to_float(sums.x), to_float(sums.y)} * (-kLargestForce * kFineStep);
    const Vec walls = push(agent, agent.walls.first) + push(agent, agent.walls.second);
    return capped(agent.velocity + (drive + crowd + walls) * kTimeStep, maximum(values_.max_speed, agent.speed));
  }

 private:
  /// One neighbour pushes with at most this many m/s^2. Forces are held as fractions of it, since a GPU clamps to [0,
  /// 1] for free.
  static constexpr float kLargestForce = 1024;

  [[nodiscard]] CROWDSIM_HOST_DEVICE Vec push(const AgentInput& agent, const WallContact& wall) const {
    if (!wall.in_reach()) return {};
    const float overlap = agent.radius - wall.distance;
    const Vec repulsion = wall.normal * (values_.wall_strength * power_of_two(overlap, wall_decay_));
    return without_braking(repulsion, agent.heading) + wall.normal * (values_.stiffness * maximum(overlap, 0.F));
  }

  Values values_;
  // These are parameters in fixed-point units and in fractions of kLargestForce, which keeps conversions out of the
  // pair loop.
  float decay_;
  float wall_decay_;
  float even_;
  float uneven_;
  float spring_;
  float rate_;
};

}  // namespace crowdsim
