#pragma once
#include <array>

#include "sim/model/parameter.h"
#include "sim/model/screen.h"

namespace crowdsim {

class Calibrated {
 public:
  struct Values {
    float relaxation = 0.3F;
    float time_gap = 0.8F;
    float following = 0.3F;
    float lane = 0.25F;
    float lane_edge = 6;
    float creep = 0.06F;
    float strength = 3;
    float reach = 0.3F;
    float anisotropy = 0;
    float damping = 3;
    float stiffness = 300;
    float sidestep = 1;
    float berth = 0.55F;
    float overtaking = 0.5F;
    float anticipation = 0.4F;
    float bias = 0.03F;
    float crowding = 3;
    float jam_density = 6;
    float wall_crowd = 0.5F;
    float spread_rest = 0.3F;
    float spreading = 0.1F;
    float range = 1.8F;
    float wall_strength = 3;
    float wall_reach = 0.2F;
    float commitment = 1.5F;
float imitation = 0.8F;
float elbow = 0.0F;
float x_comfort = 0.25F;
float x_cost = 0.1F;
float x_radius = 0.18F;
float x_speed = 1.34F;
float x_sd = 0.26F;
float oncoming = 0.0F;
    float courtesy = 0.8F;
  };
  using Parameter = ParameterOf<Values>;
  static constexpr std::array kParameters{
      Parameter{"relaxation", &Values::relaxation, 0.1, 1, "s", ""},
      Parameter{"time_gap", &Values::time_gap, 0.3, 2, "s", ""},
      Parameter{"following", &Values::following, 0, 0.8, "", ""},
      Parameter{"lane", &Values::lane, 0, 0.5, "m", ""},
      Parameter{"lane_edge", &Values::lane_edge, 1, 20, "", ""},
      Parameter{"creep", &Values::creep, 0.02, 0.3, "m/s", ""},
      Parameter{"strength", &Values::strength, 0, 12, "", ""},
      Parameter{"reach", &Values::reach, 0.05, 1, "", ""},
      Parameter{"anisotropy", &Values::anisotropy, -0.5, 0.5, "", ""},
      Parameter{"damping", &Values::damping, 0, 10, "", ""},
      Parameter{"stiffness", &Values::stiffness, 50, 600, "", ""},
      Parameter{"sidestep", &Values::sidestep, 0, 5, "", ""},
      Parameter{"berth", &Values::berth, 0.2, 1.2, "", ""},
      Parameter{"overtaking", &Values::overtaking, 0, 3, "", ""},
      Parameter{"anticipation", &Values::anticipation, 0, 1.5, "", ""},
      Parameter{"bias", &Values::bias, -0.3, 0.3, "", ""},
      Parameter{"crowding", &Values::crowding, 0.5, 10, "", ""},
      Parameter{"jam_density", &Values::jam_density, 2, 10, "", ""},
      Parameter{"wall_crowd", &Values::wall_crowd, 0, 3, "", ""},
      Parameter{"spread_rest", &Values::spread_rest, 0, 3, "", ""},
      Parameter{"spreading", &Values::spreading, 0, 5, "", ""},
      Parameter{"range", &Values::range, 1, kLongestRange, "m", ""},
      Parameter{"wall_strength", &Values::wall_strength, 0, 12, "", ""},
      Parameter{"wall_reach", &Values::wall_reach, 0.02, 0.5, "", ""},
      Parameter{"commitment", &Values::commitment, 0, 10, "", ""},
Parameter{"elbow", &Values::elbow, 0, 10, "", ""},
Parameter{"x_comfort", &Values::x_comfort, 0, 10, "", ""},
Parameter{"x_cost", &Values::x_cost, 0, 10, "", ""},
Parameter{"x_radius", &Values::x_radius, 0, 10, "", ""},
Parameter{"x_speed", &Values::x_speed, 0, 10, "", ""},
Parameter{"x_sd", &Values::x_sd, 0, 10, "", ""},
Parameter{"imitation", &Values::imitation, 0, 3, "", ""},Parameter{"oncoming", &Values::oncoming, -1, 1, "", ""},
      Parameter{"courtesy", &Values::courtesy, 0, 0.98, "", ""},
  };

  template <class F>
  struct Self {
    F radius;
    F heading_x;
    F heading_y;
    F forward;
    F leftward;
    F speed;
    F lean;
F social;
    F screened;
    Screen<F> first;
    Screen<F> second;
  };
  template <class F>
  struct Sums {
    IntOf<F> forward;
    IntOf<F> leftward;
    IntOf<F> sidestep;
    IntOf<F> crowd;
    IntOf<F> crowd_left;
IntOf<F> slip;
    F braking;
  };

  explicit Calibrated(const Values& values)
      : v_(values),
        per_reach_(1 / values.reach),
        per_range_(kMetresPerLattice / values.range),
        per_gap_((1 - values.following) / values.time_gap),
        per_berth_(1 / values.berth) {}

  [[nodiscard]] CROWDSIM_SHARED float range() const { return v_.range; }

  [[nodiscard]] CROWDSIM_SHARED Self<float> prepare(const Walker& walker, const WallView& walls, Point p) const {
    const Vec e = frame(walker);
    return {walker.radius,
            e.x,
            e.y,
            dot(walker.velocity, e),
            dot(walker.velocity, left_of(e)),
            walker.speed, -v_.commitment * dot(walker.velocity, left_of(e)), walker.speed > 0 ? 1.F : 0.F,
            walker.walls.first.in_reach() ? 1.F : 0.F,
            screen_of(walls, walker.walls.first, p),
            screen_of(walls, walker.walls.second, p)};
  }

  template <class F>
  CROWDSIM_SHARED void meet(const Self<F>& self, const Offset<F>& to, const BodyOf<IntOf<F>>& other,
                            Sums<F>& sums) const {
    const F zero(0.F);
    const F one(1.F);
    auto felt = to.in_range;
    if (any(self.screened > zero)) felt = both(felt, greater(self.first.shade(to), self.second.shade(to)) < zero);
    const auto ahead_of = [&](F x, F y) { return mul_add(self.heading_x, x, self.heading_y * y); };
    const auto left = [&](F x, F y) { return mul_add(self.heading_x, y, -self.heading_y * x); };
    const F inverse = inverse_root(to.square);
    const F distance = to.square * inverse;
    const F gap = mul_add(distance, F(kMetresPerLattice), -mul_add(radius_steps(other), F(kRadiusUnit), self.radius));
    const F along = ahead_of(to.x, to.y);
    const F across = left(to.x, to.y);
    const F cosine = along * inverse;
    const F sine = across * inverse;
    const F vx = signed_field<0, 16>(other.motion) * F(kVelocityUnit);
    const F vy = signed_field<16, 16>(other.motion) * F(kVelocityUnit);
    const F ex = signed_field<16, 8>(other.shape) * F(kHeadingUnit);
    const F ey = signed_field<24, 8>(other.shape) * F(kHeadingUnit);
    const F pace = ahead_of(vx, vy);
    const F drift = left(vx, vy) - self.leftward;
    const F agreement = ahead_of(ex, ey);

    const F near = greater(mul_add(gap, F(-per_reach_), one), zero);
    const F parting = mul_add(pace - self.forward, cosine, drift * sine);
    const F social = mul_add(F(v_.strength * v_.anisotropy), cosine, F(v_.strength * (1 - v_.anisotropy)));
    const F touch = lesser(near, one);
    const F force = greater(mul_add(touch * touch * self.social, mul_add(parting, F(-v_.damping), social),
                                    F(-v_.stiffness) * lesser(gap, zero)),
                            zero);
    const F scale = select(felt, force * F(-1 / kForceUnit), zero);
    accumulate(sums.forward, scale, cosine);
    accumulate(sums.leftward, scale, sine);

    const auto ahead = both(felt, along > zero);
    const F miss = mul_add(drift, F(v_.anticipation), across * F(kMetresPerLattice));
    const F clear = greater(magnitude(miss) - F(v_.lane), zero);
    const F allowed = mul_add(
        clear, F(v_.lane_edge),
        mul_add(gap, F(per_gap_), mul_add(greater(pace, zero), F(v_.following), lesser(pace, zero) * F(v_.oncoming))));
    const auto leads = both(ahead, mul_add(mul_add(to.x, ex, to.y * ey), F(v_.courtesy), along) > zero);
    sums.braking = greater(sums.braking, select(leads, self.speed - allowed, zero));

    const F weight = select(ahead, mul_add(distance, F(-per_range_), one) * cosine, zero);
    const F side = mul_add(self.lean, one - mul_add(ex, ex, ey * ey), miss + F(v_.bias));
    const F in_way = greater(mul_add(magnitude(miss), F(-per_berth_), one), zero);
    const F urge = mul_add(greater(self.forward - pace, zero), F(v_.overtaking), mul_add(agreement, F(-v_.sidestep), mul_add(greater(self.forward, zero), F(v_.elbow), F(v_.sidestep))));
    accumulate(sums.sidestep, weight * urge * in_way, clamped(side * F(-20 * 4096.F), F(-4096.F), F(4096.F)));
    accumulate(sums.slip, weight * F(4096.F), mul_add(ex, vy, -ey * vx) * greater(agreement, zero));
accumulate(sums.crowd, weight, F(4096.F));
    accumulate(sums.crowd_left, weight * F(4096.F), sine);
  }

  [[nodiscard]] CROWDSIM_SHARED Vec next_velocity(const Walker& walker, const Sums<float>& sums) const {
    const Vec e = frame(walker);
    const float per_area = 3 / (v_.range * v_.range * 4096);
    const float density = greater(to_float(sums.crowd) * per_area, 0.01F);
    const float free = clamped(v_.crowding * (1 / density - 1 / v_.jam_density), 0.F, walker.speed);
    const float pace = lesser(free, greater(walker.speed - sums.braking, v_.creep));
    const auto wall_left = [&](const WallContact& wall) {
      return (wall.distance - kWallReach) * dot(wall.normal, left_of(e));
    };
    const float denser_left =
        to_float(sums.crowd_left) * per_area +
        v_.wall_crowd * density * (wall_left(walker.walls.first) + wall_left(walker.walls.second));
    const float aside = clamped(v_.imitation * to_float(sums.slip) / (to_float(sums.crowd) + 1000) + to_float(sums.sidestep) / 4096 - (v_.spreading * pace + v_.spread_rest) * denser_left,
                                -0.7F * walker.speed, 0.7F * walker.speed);
    const Vec desired = capped(walker.heading * pace + left_of(walker.heading) * aside, walker.speed);
    const Vec drive = (desired - walker.velocity) * (1 / v_.relaxation);
    const Vec people = (e * to_float(sums.forward) + left_of(e) * to_float(sums.leftward)) * kForceUnit;
    const Vec walls = push(walker, walker.walls.first) + push(walker, walker.walls.second);
    return capped(walker.velocity + (drive + people + walls) * kTimeStep,
                  clamped(1.2F * walker.speed, 1.F, float{kHighestSpeed}));
  }

 private:
  [[nodiscard]] CROWDSIM_SHARED static Vec frame(const Walker& walker) {
    return walker.heading.x == 0 && walker.heading.y == 0 ? Vec{1, 0} : walker.heading;
  }
  [[nodiscard]] CROWDSIM_SHARED Vec push(const Walker& walker, const WallContact& wall) const {
    if (!wall.in_reach()) return {};
    const float gap = wall.distance - walker.radius;
    const float near = walker.speed > 0 ? clamped(1 - gap / v_.wall_reach, 0.F, 1.F) : 0;
    return without_braking(wall.normal * (v_.wall_strength * near * near), walker.heading) -
           wall.normal * (v_.stiffness * lesser(gap, 0.F));
  }

  Values v_;
  float per_reach_;
  float per_range_;
  float per_gap_;
  float per_berth_;
};

}  // namespace crowdsim
