// This is a social force model whose desired velocity responds to the people ahead. It is fitted to laboratory
// experiments:
//
//   a = (pace e + aside left(e) - v) / relaxation + pushes of people and walls
//
// e is the route's direction and s the desired speed. For a neighbour ahead, `gap` is the space between the two bodies,
// `miss` how far to the left they will be in `anticipation` seconds, and w = (1 - distance / range) cos(bearing).
//
//   headway = min_j (1 - following) gap / time_gap + following (their speed along e) + lane_edge max(|miss| - lane, 0)
//   density = sum_j w, per m^2
//   pace    = min(s, crowding (1 / density - 1 / jam_density), max(headway, creep))
//   aside   = - sidestep sum_j w (1 - kFellowship e . e_j) max(1 - |miss| / berth, 0) sign(miss + bias)
//             with bias = keep_right (1 - max(e . e_j, 0))
//             - spreading (speed + kRestlessness) (density on the left less that on the right, walls included)
//             + imitation (the mean `aside` of those ahead who go the same way)
//
// A push is (strength + damping (closing speed)) max(1 - gap / reach, 0)^2 + stiffness max(-gap, 0).
// A person decides on the desired velocity and on the gentle part of the pushes at their turn. The part within
// kContactGap, and the walls' pushes, act in every step.
// Where two meet face to face in a gap too narrow for both, the one of lower priority backs out.
#pragma once
#include <array>

#include "sim/model/parameter.h"
#include "sim/model/wall_occluder.h"

namespace crowdsim {

/// This is the default movement model. models.h describes the interface that it implements.
class Calibrated {
 public:
  /// These are the model's parameters. docs/validation.md says how their defaults were found.
  struct Values {
    float relaxation = 0.503F;
    float time_gap = 0.687F;
    float following = 0.304F;
    float lane = 0.142F;
    float lane_edge = 7.93F;
    float creep = 0.0704F;
    float crowding = 9.64F;
    float jam_density = 6;
    float sidestep = 1.61F;
    float berth = 0.558F;
    float anticipation = 0.808F;
    float keep_right = 0.0793F;
    float spreading = 2.97F;
    float imitation = 0.95F;
    float strength = 0.5F;
    float reach = 0.423F;
    float damping = 5.02F;
    float stiffness = 300;
    float range = 1.7F;
    float wall_strength = 2.26F;
    float wall_reach = 0.276F;
    float wall_crowding = 1.03F;
  };
  using Parameter = ParameterOf<Values>;
  static constexpr std::array kParameters{
      Parameter{"relaxation", &Values::relaxation, 0.1, 2, "s", "Time to reach the desired velocity"},
      Parameter{"time_gap", &Values::time_gap, 0.3, 3, "s", "Kept to the person ahead"},
      Parameter{"following", &Values::following, 0, 0.9, "", "How much their speed counts, against the gap"},
      Parameter{"lane", &Values::lane, 0, 0.6, "m", "People this near to one's line are fully in the way"},
      Parameter{"lane_edge", &Values::lane_edge, 1, 20, "1/s", "Speed gained per metre that they are beyond it"},
      Parameter{"creep", &Values::creep, 0.01, 0.5, "m/s", "Desired speed when the way is blocked"},
      Parameter{"crowding", &Values::crowding, 0.5, 20, "1/(m s)", "Speed allowed per spare m^2 a person ahead"},
      Parameter{"jam_density", &Values::jam_density, 2, 10, "1/m^2", "Nobody walks on into this density"},
      Parameter{"sidestep", &Values::sidestep, 0, 8, "m/s", "Dodging of people who stand, cross or come head-on"},
      Parameter{"berth", &Values::berth, 0.2, 1.5, "m", "Those who will pass farther away are not dodged"},
      Parameter{"anticipation", &Values::anticipation, 0, 1.5, "s", "How far ahead sideways motion is foreseen"},
      Parameter{"keep_right", &Values::keep_right, -0.3, 0.3, "m", "Bias of a dodge; negative keeps left"},
      Parameter{"spreading", &Values::spreading, 0, 8, "m^2", "Steering towards the emptier side"},
      Parameter{"imitation", &Values::imitation, 0, 1.5, "", "Share of the steering of those ahead that is copied"},
      Parameter{"strength", &Values::strength, 0, 15, "m/s^2", "Repulsion between two people who touch"},
      Parameter{"reach", &Values::reach, 0.05, 1, "m", "Gap at which repulsion ends"},
      Parameter{"damping", &Values::damping, 0, 10, "1/s", "Added repulsion per m/s of closing speed"},
      Parameter{"stiffness", &Values::stiffness, 50, 600, "1/s^2", "Push per metre of overlap"},
      Parameter{"range", &Values::range, 1, kLongestRange, "m", "People farther apart do not interact"},
      Parameter{"wall_strength", &Values::wall_strength, 0, 20, "m/s^2", "Repulsion from a wall at touch"},
      Parameter{"wall_reach", &Values::wall_reach, 0.02, 0.5, "m", "Gap at which that ends"},
      Parameter{"wall_crowding", &Values::wall_crowding, 0, 3, "1/m", "How much a near wall fills its side"},
  };

  static constexpr bool kTakesTurns = true;
  static constexpr bool kWallsHidePeople = true;

  /// This holds what a decision needs to know of the agent. "Forward" and "leftward" are relative to the heading.
  template <class F>
  struct Self {
    F radius;
    F heading_x;
    F heading_y;
    F forward;  ///< This and `leftward` are the velocity, in kVelocityUnit.
    F leftward;
    F speed;
    F side_bias;  ///< This many metres are added to `miss` for a neighbour who stands.
    F spread;     ///< It is in kSumUnit.
    F per_reach;  ///< This is one over the reach of repulsion.
    F occluded;   ///< It is positive near a wall, which may hide neighbours.
    F priority;
    F single_file;  ///< It is positive where two cannot pass.
    F wall_spread;  ///< The walls push the agent to the right by this times the density.
    F lead_x;       ///< This and `lead_y` are the agent's own move in kLead, in fixed-point units.
    F lead_y;
    WallOccluder<F> first;
    WallOccluder<F> second;
  };
  /// These accumulate over the neighbours. The integers are in kSumUnit.
  template <class F>
  struct Sums {
    IntOf<F> forward;  ///< This and `leftward` sum the pushes.
    IntOf<F> leftward;
    IntOf<F> weight;
    IntOf<F> aside;
    IntOf<F> imitated;
    // The rest are maxima, which do not depend on the order of the neighbours either.
    F braking;  ///< This is the desired speed less the headway.
    /// Near a wall, this is 2 if the agent is face to face with someone of higher priority, or else 1 if with someone
    /// of lower priority.
    F standoff;
  };

  explicit Calibrated(const Values& values)
      : values_(values),
        range_square_(square_of(values.range)),
        rate_(1 / values.relaxation),
        per_gap_((1 - values.following) / values.time_gap),
        per_reach_(1 / values.reach),
        per_wall_reach_(1 / values.wall_reach),
        per_berth_(1 / values.berth),
        per_range_(kMetresPerUnit / values.range),
        per_area_(3 / (values.range * values.range)),
        jam_area_(1 / values.jam_density),
        following_(values.following * kVelocityUnit),
        anticipation_(values.anticipation * kVelocityUnit),
        strength_(values.strength / kSumUnit),
        damping_(values.damping * kVelocityUnit / kSumUnit),
        stiffness_(values.stiffness / kSumUnit),
        sidestep_(values.sidestep / kSumUnit) {}

  [[nodiscard]] CROWDSIM_HOST_DEVICE float range() const { return values_.range; }

  [[nodiscard]] CROWDSIM_HOST_DEVICE static float contact_range(float radii) {
    return (radii + kContactGap) * kRootError;
  }
  [[nodiscard]] CROWDSIM_HOST_DEVICE float open_distance(const AgentInput& agent) const {
    return agent.radius + values_.wall_reach + top_speed(agent.speed) * (kStepsPerTurn * kTimeStep);
  }

  /// Returns whether a neighbour counts in a decision. Those behind do so only if they are near enough to push.
  template <class F>
  [[nodiscard]] CROWDSIM_HOST_DEVICE auto notices(const Self<float>& self, const Offset<F>& to,
                                                  const BodyOf<IntOf<F>>& other) const {
    const F pushes = mul_add(radius_steps(other), F(kRadiusUnit * kUnitsPerMetre),
                             F((self.radius + values_.reach) * kUnitsPerMetre));
    const auto ahead = mul_add(F(self.heading_x), to.x, F(self.heading_y) * to.y) > F(0.F);
    return both(to.square < F(range_square_), either(ahead, to.square < pushes * pushes));
  }

  [[nodiscard]] CROWDSIM_HOST_DEVICE Self<float> prepare(const AgentInput& agent, const WallView& walls,
                                                         Point p) const {
    const bool has_heading = agent.heading.x != 0 || agent.heading.y != 0;
    const Vec e = has_heading ? agent.heading : Vec{1, 0};
    const float walls_left =
        nearness_left(agent.walls.first, e, agent.velocity) + nearness_left(agent.walls.second, e, agent.velocity);
    const float leftward = dot(agent.velocity, left_of(e));
    return {agent.radius,
            e.x,
            e.y,
            dot(agent.velocity, e) * (1 / kVelocityUnit),
            leftward * (1 / kVelocityUnit),
            has_heading ? agent.speed : 0,
            -kCommitment * leftward,
            spread(agent) * per_area_ * (1 / kSumUnit),
            agent.stands_by_choice() ? kAtTouchOnly : per_reach_,
            agent.walls.first.in_reach() ? 1.F : 0.F,
            to_float(agent.priority),
            in_single_file(agent) ? 1.F : 0.F,
            spread(agent) * values_.wall_crowding * walls_left,
            agent.velocity.x * (kLead * kUnitsPerMetre),
            agent.velocity.y * (kLead * kUnitsPerMetre),
            occluder_of(walls, agent.walls.first, p),
            occluder_of(walls, agent.walls.second, p)};
  }

  template <class F>
  CROWDSIM_HOST_DEVICE void interact(const Self<F>& self, const Offset<F>& now, const BodyOf<IntOf<F>>& other,
                                     Sums<F>& sums) const {
    const F zero(0.F);
    const F one(1.F);

    const F lead(kLead * kVelocityUnit * kUnitsPerMetre);
    const F vx = signed_field<0, 16>(other.velocity);
    const F vy = signed_field<16, 16>(other.velocity);
    const VecOf<F> then{mul_add(vx, lead, now.x - self.lead_x), mul_add(vy, lead, now.y - self.lead_y)};
    const Offset<F> to{then.x, then.y, dot(then, then)};

    // The neighbour's position and velocity are turned into the frame of the heading.
    const F inverse = rough_inverse_root(to.square);
    const F distance = to.square * inverse;
    const F gap = mul_add(distance, F(kMetresPerUnit), mul_add(radius_steps(other), F(-kRadiusUnit), -self.radius));
    const F along = mul_add(self.heading_x, to.x, self.heading_y * to.y);
    const F across = mul_add(self.heading_x, to.y, -self.heading_y * to.x);
    const F cosine = along * inverse;
    const F sine = across * inverse;
    const F ex = signed_field<16, 8>(other.packed);  // The neighbour's heading is in kHeadingUnit.
    const F ey = signed_field<24, 8>(other.packed);
    const F pace = mul_add(self.heading_x, vx, self.heading_y * vy);
    const F drift = mul_add(self.heading_x, vy, mul_add(-self.heading_y, vx, -self.leftward));
    const F agreement = mul_add(self.heading_x, ex, self.heading_y * ey);
    const F miss = mul_add(drift, F(anticipation_), across * F(kMetresPerUnit));

    auto felt = now.square > zero;
    if (any(self.occluded > zero)) {
      felt = both(felt, maximum(self.first.shadow_depth(now), self.second.shadow_depth(now)) < zero);
      const auto facing =
          both(both(felt, gap < F(kStandoffGap)), both(cosine > F(0.5F), agreement < F(-0.5F / kHeadingUnit)));
      const F priority = to_float(other.packed & IntOf<F>(kPriorityBits));
      sums.standoff = maximum(
          sums.standoff,
          select(facing, select(priority > self.priority, F(2.F), select(priority < self.priority, one, zero)), zero));
    }

    const F near = saturated(mul_add(-gap, self.per_reach, one));
    const F parting = mul_add(pace - self.forward, cosine, drift * sine);
    const F gentle = maximum(near * near - contact_share(gap), zero);
    const F felt_push = select(felt, gentle * maximum(mul_add(parting, F(-damping_), F(strength_)), zero), zero);
    accumulate(sums.forward, felt_push, cosine);
    accumulate(sums.leftward, felt_push, sine);

    // Of two who are each ahead of the other, as at a door, only one gives way, unless they are nearly level.
    const auto ahead = both(felt, along > zero);
    const auto leads = both(ahead, mul_add(mul_add(to.x, ex, to.y * ey), F(kCourtesy * kHeadingUnit), along) > zero);
    const F clear = maximum(absolute(miss) - F(values_.lane), zero);
    const F braking = mul_add(clear, F(-values_.lane_edge),
                              mul_add(gap, F(-per_gap_), mul_add(maximum(pace, zero), F(-following_), self.speed)));
    sums.braking = maximum(sums.braking, select(leads, braking, zero));

    const F weight = select(ahead, saturated(mul_add(distance, F(-per_range_), one)) * cosine, zero);
    // A bias among those who go the same way would make a whole queue drift to the right.
    const F bias = mul_add(maximum(agreement, zero), F(-values_.keep_right * kHeadingUnit), F(values_.keep_right));
    const F side = miss + bias + select(mul_add(ex, ex, ey * ey) > zero, zero, self.side_bias);
    const F in_way = saturated(mul_add(absolute(miss), F(-per_berth_), one));
    const F urge = mul_add(agreement, F(-sidestep_ * kFellowship * kHeadingUnit), F(sidestep_)) * in_way;
    const F sign = mul_add(saturated(mul_add(side, F(0.5F / kIndecision), F(0.5F))), F(-2.F), one);
    accumulate(sums.weight, weight, F(1 / kSumUnit));
    accumulate(sums.aside, weight, mul_add(urge, sign, -self.spread * sine));
    accumulate(sums.imitated, weight * maximum(agreement, zero),
               mul_add(ex, vy, -ey * vx) * F(kHeadingUnit * kHeadingUnit * kVelocityUnit / kSumUnit));
  }

  /// Returns the velocity to relax towards. The gentle pushes shift it by as much as they would in a steady state.
  template <class F>
  [[nodiscard]] CROWDSIM_HOST_DEVICE VecOf<F> decide(const Self<F>& self, const Sums<F>& sums) const {
    const F weight = to_float(sums.weight) * F(kSumUnit);
    const F density = maximum(weight * F(per_area_), F(0.01F));
    const F room = clamped(F(values_.crowding) * (F(1.F) / density - F(jam_area_)), F(0.F), self.speed);
    const F free_pace = minimum(room, maximum(self.speed - sums.braking, F(values_.creep)));
    const F standoff = sums.standoff * self.single_file;
    const F pace = select(standoff > F(1.F), F(-kStandoffSpeed),
                          select(standoff > F(0.F), maximum(free_pace, F(kStandoffSpeed)), free_pace));

    const F imitated = F(values_.imitation) * to_float(sums.imitated) / (weight + F(kOwnWeight));
    const F aside = (to_float(sums.aside) + imitated) * F(kSumUnit) - self.wall_spread * density;
    const F most = F(kWidestSidestep) * self.speed;
    // These two are in the frame of the heading.
    const VecOf<F> desired = capped(VecOf<F>{pace, clamped(aside, -most, most)}, self.speed);
    const VecOf<F> target =
        desired + VecOf<F>{to_float(sums.forward), to_float(sums.leftward)} * F(-kSumUnit * values_.relaxation);
    return VecOf<F>{self.heading_x, self.heading_y} * target.x + VecOf<F>{-self.heading_y, self.heading_x} * target.y;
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
    const float gap = wall.distance - radius;
    const float near = braces(drive) ? 0 : saturated(1 - gap * per_wall_reach_);
    return without_braking(wall.normal * (values_.wall_strength * near * near), drive.heading) -
           wall.normal * (values_.stiffness * minimum(gap, 0.F));
  }

  template <class F>
  [[nodiscard]] CROWDSIM_HOST_DEVICE VecOf<F> next_velocity(VecOf<F> velocity, const Drive<F>& drive,
                                                            const Push<F>& push, VecOf<F> walls) const {
    const VecOf<F> people = VecOf<F>{to_float(push.x), to_float(push.y)} * F(-kSumUnit);
    const F rate = select(braces(drive), F(kBracing * rate_), F(rate_));
    return capped(velocity + ((drive.target - velocity) * rate + people + walls) * F(kTimeStep),
                  top_speed(drive.speed));
  }

 private:
  static constexpr float kSumUnit = 1.F / 4096;
  /// Bodies push each other in every step once the gap between them is below this many metres.
  static constexpr float kContactGap = 0.1F;
  /// A decision is made for where everyone will be this many seconds later, in the middle of the steps that it serves.
  /// Without that, its delay would slow doors down and make people weave from wall to wall in a corridor.
  static constexpr float kLead = (kStepsPerTurn - 1) / 2.F * kTimeStep;
  /// This factor on a search's range covers the error of rough_inverse_root().
  static constexpr float kRootError = 1.004F;
  /// Someone who has begun to go round people who stand keeps to that side, as if they had moved on sideways for this
  /// many seconds.
  static constexpr float kCommitment = 1.5F;
  /// This weights the other's heading in deciding which of two people leads.
  static constexpr float kCourtesy = 0.9F;
  /// It is below 1, so that those who go the same way are dodged a little too, and can be overtaken from straight
  /// behind.
  static constexpr float kFellowship = 0.95F;
  /// A dodge changes sides smoothly within this many metres.
  static constexpr float kIndecision = 0.05F;
  /// This speed, in m/s, makes those who stand in a crowd still shift towards free space.
  static constexpr float kRestlessness = 0.1F;
  /// This weight keeps one distant person from being imitated in full.
  static constexpr float kOwnWeight = 0.25F;
  static constexpr float kWidestSidestep = 0.7F;
  /// Where two cannot pass, the one of lower priority backs out at this speed in m/s, once the gap is down to
  /// kStandoffGap metres.
  static constexpr float kStandoffSpeed = 0.5F;
  static constexpr float kStandoffGap = 0.5F;
  /// This is one over a reach of 1 mm, so those who stand by choice yield only to contact.
  static constexpr float kAtTouchOnly = 1000;
  /// Those who stand by choice come to rest this many times as fast as others adjust their velocity.
  static constexpr float kBracing = 3;

  /// Returns how much of a push at this gap, at the most, acts in every step.
  template <class F>
  [[nodiscard]] CROWDSIM_HOST_DEVICE static F contact_share(F gap) {
    return saturated(mul_add(gap, F(-1 / kContactGap), F(1.F)));
  }
  /// Returns whether someone stands by choice.
  template <class F>
  [[nodiscard]] CROWDSIM_HOST_DEVICE static auto braces(const Drive<F>& drive) -> decltype(F{} < F{}) {
    return drive.speed + to_float(drive.packed & IntOf<F>(kNoRoute)) < F(kVelocityUnit / 2);
  }
  template <class F>
  [[nodiscard]] CROWDSIM_HOST_DEVICE static F top_speed(F desired) {
    return clamped(F(1.2F) * desired, F(1.F), F(float{kHighestSpeed}));
  }

  /// Returns whether the agent is in or just before a gap between walls that leaves no room for two to pass.
  [[nodiscard]] CROWDSIM_HOST_DEVICE static bool in_single_file(const AgentInput& agent) {
    const WallContact& first = agent.walls.first;
    const WallContact& second = agent.walls.second;
    const Vec across = first.normal * first.distance - second.normal * second.distance;
    return second.in_reach() && length(across) < 4 * agent.radius + 0.06F;
  }
  /// Returns a value from -1 m, for a wall that touches on the right, to 1 m, for one that touches on the left.
  [[nodiscard]] CROWDSIM_HOST_DEVICE static float nearness_left(const WallContact& wall, Vec e, Vec velocity) {
    const float distance = mul_add(dot(velocity, wall.normal), kLead, wall.distance);
    return minimum(distance - kWallReach, 0.F) * dot(wall.normal, left_of(e));
  }
  [[nodiscard]] CROWDSIM_HOST_DEVICE float spread(const AgentInput& agent) const {
    return values_.spreading * (clamped(dot(agent.velocity, agent.heading), 0.F, 2.F) + kRestlessness);
  }

  Values values_;
  // These are reciprocals of the parameters, and parameters in the units of the pair loop.
  float range_square_;
  float rate_;
  float per_gap_;
  float per_reach_;
  float per_wall_reach_;
  float per_berth_;
  float per_range_;
  float per_area_;  ///< It turns a sum of weights into a density.
  float jam_area_;
  float following_;
  float anticipation_;
  float strength_;
  float damping_;
  float stiffness_;
  float sidestep_;
};

}  // namespace crowdsim
