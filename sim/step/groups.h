// Groups keep together on their way. The first member who is present leads, those ahead slow down, and those behind
// hurry.
#pragma once
#include "sim/step/steer.h"

namespace crowdsim {

/// Publishes what the other members may know of a person. It runs for everyone before anyone thinks.
CROWDSIM_HOST_DEVICE void snapshot_member(const StateMachineView& machine, const Body& body, const Mind& mind) {
  if (is_gone(body) || machine.group_of(mind.id).size == 1) return;
  const BehaviourRecord& record = machine.records[mind.id];
  machine.member_snapshots[mind.id] = {position_of(body), heading_of(body), machine.tick, record.since,
                                       record.state,      record.target,    record.visits};
}

/// Calls visit(snapshot) for each other member who is near and in sight.
template <class Visit>
CROWDSIM_HOST_DEVICE void for_each_visible_member(const TickContext& context, const Visit& visit) {
  constexpr float kLost = 20;
  for (uint32_t member = context.group.first; member < context.group.first + context.group.size; ++member) {
    if (member == context.id) continue;
    const MemberSnapshot& other = context.machine.member_snapshots[member];
    if (other.tick == context.machine.tick && length(other.at - context.at()) <= kLost && context.has_way_to(other.at))
      visit(other);
  }
}

/// Returns whether another member is still at an earlier stop, and is worth waiting for.
CROWDSIM_HOST_DEVICE bool is_awaited(const TickContext& context, const MemberSnapshot& other) {
  constexpr uint32_t kLongestWait = 60 * kTicksPerSecond;
  return static_cast<int8_t>(context.record.visits - other.visits) > 0 &&
         context.machine.tick - context.record.since < kLongestWait && context.current_state().action != Action::kFlee;
}

/// Returns the ticks since the last of the group entered this state, or a negative number while one is still awaited.
/// Nobody waits at a counter, where they would be in the way.
CROWDSIM_HOST_DEVICE int32_t ticks_together(const TickContext& context) {
  uint32_t since = context.record.since;
  if (context.current_state().action != Action::kQueue) {
    for_each_visible_member(context, [&](const MemberSnapshot& other) {
      if (other.visits == context.record.visits) since = maximum(since, other.since);
      if (is_awaited(context, other)) since = context.machine.tick + 1;
    });
  }
  return static_cast<int32_t>(context.machine.tick - since);
}

/// Those who wait for the others first walk on for this many metres.
inline constexpr float kOutOfTheWay = 2.5F;

/// This is what a member can see of the rest of the group.
struct GroupView {
  const MemberSnapshot* leader = nullptr;  ///< It is null for the leader.
  uint32_t member_index = 0;               ///< It counts those in sight who have a lower id.
  float lead = -INFINITY;                  ///< It is the distance ahead of the last, along the leader's heading.
  float lag = 0;                           ///< It is the distance behind the first.
  bool waits = false;                      ///< It is set while someone is still at the previous stop.
};

CROWDSIM_HOST_DEVICE GroupView group_view_of(const TickContext& context, Vec route) {
  GroupView others;
  for_each_visible_member(context, [&](const MemberSnapshot& other) {
    const Vec to = other.at - context.at();
    if (other.state != context.record.state) {
      others.waits = others.waits || (is_awaited(context, other) && length(to) > kOutOfTheWay);
      return;
    }
    const bool senior = &other < context.machine.member_snapshots + context.id;
    if (senior) ++others.member_index;
    if (senior && others.leader == nullptr && dot(other.heading, other.heading) > 0) {
      others.leader = &other;
      route = other.heading;
    }
    others.lead = maximum(others.lead, -dot(to, route));
    others.lag = maximum(others.lag, dot(to, route));
  });
  return others;
}

/// Steers a member who would otherwise follow the flow field.
CROWDSIM_HOST_DEVICE SteeringOutput keep_together(const TickContext& context) {
  constexpr float kSlack = 0.6F;  // Nobody minds being this many metres ahead or behind.
  constexpr float kAbreast = 0.6F;
  const Point p = context.at();
  const Goal& goal = context.goal(context.record.goal);
  const FlowSample way = goal.static_field == nullptr ? FlowSample{goal.direction}
                                                      : sample_flow(context.view.routes, goal.static_field, p);
  const GroupView others = group_view_of(context, way.direction);
  // Nobody waits for the others at the spot that they have just left, or where they would block the way.
  constexpr float kRoomToWait = 0.8F;
  if (others.waits && length(context.record.spot - p) > kOutOfTheWay && clearance(context.view.walls, p) > kRoomToWait)
    return {};
  const float pace =
      clamped(1 + 0.3F * (maximum(others.lag - kSlack, 0.F) - maximum(others.lead - kSlack, 0.F)), 0.3F, 1.25F);
  if (others.leader == nullptr || way.near_exit || way.cut_off || clearance(context.view.walls, p) < kAbreast)
    return {{}, pace, true};

  // Members walk three abreast with the leader in the middle, if their own route would take them elsewhere.
  const Vec ahead = others.leader->heading;
  const Vec to = others.leader->at - p;
  const float file = kAbreast * to_float(static_cast<int32_t>((others.member_index + 1) % 3) - 1);
  const Vec aim =
      capped(ahead * (maximum(dot(to, ahead), 0.F) + 2) + left_of(ahead) * (dot(to, left_of(ahead)) + file), 4);
  if (dot(unit(aim), way.direction) > 0.997F || !context.has_way_to(p + aim)) return {{}, pace, true};
  return {unit(aim), pace};
}

}  // namespace crowdsim
