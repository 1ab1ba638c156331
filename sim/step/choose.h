// People choose among their targets, and choose again when theirs is cut off or another stands idle beside a jam.
#pragma once
#include "sim/step/tick_context.h"

namespace crowdsim {

/// Draws one of `choices` by weight(index). At least one weight must be positive.
template <class Weight>
CROWDSIM_HOST_DEVICE uint32_t weighted_choice(Slice choices, uint32_t random_bits, const Weight& weight) {
  if (choices.count == 1) return choices.first;
  float rest = 0;
  for (uint32_t i = choices.first; i < choices.end(); ++i) rest += weight(i);
  rest *= random_fraction(random_bits);
  uint32_t chosen = choices.first;
  for (uint32_t i = choices.first; i < choices.end() && rest >= 0; ++i) {
    const float own = weight(i);
    if (own > 0) chosen = i;
    rest -= own;
  }
  return chosen;
}

CROWDSIM_HOST_DEVICE uint16_t goal_of_choice(const TickContext& context, uint32_t choice) {
  return context.machine.goals[context.machine.choices[choice].goals + context.record.size];
}

/// Returns whether a route leads to a choice's target, for all that the person knows.
CROWDSIM_HOST_DEVICE bool is_in_reach(const TickContext& context, uint32_t choice) {
  return !sample_flow(context.view.routes, context.goal(goal_of_choice(context, choice)).static_field, context.at())
              .cut_off;
}

CROWDSIM_HOST_DEVICE bool any_in_reach(const TickContext& context) {
  const Slice choices = context.current_state().choices;
  for (uint32_t i = choices.first; i < choices.end(); ++i) {
    if (is_in_reach(context, i)) return true;
  }
  return false;
}

CROWDSIM_HOST_DEVICE float busy_at(const StateMachineView& machine, uint32_t choice) {
  return to_float(static_cast<int32_t>(machine.queue_states[machine.choices[choice].index].busy));
}

/// Returns the level to which those who ask in this tick fill the emptiest targets (water filling). One person alone
/// then gets the emptiest, and a trainful does not all get the same.
template <class Weight>
CROWDSIM_HOST_DEVICE float filled_level(const TickContext& context, const Weight& weight) {
  const StateMachineView& machine = context.machine;
  const Slice choices = context.current_state().choices;
  const float asking = to_float(
      maximum(static_cast<int32_t>(machine.queue_states[machine.target_count + context.record.state].busy), 1));
  float level = INFINITY;
  for (uint32_t pass = 0; pass < choices.count; ++pass) {
    float people = asking;
    float room = 0;
    for (uint32_t i = choices.first; i < choices.end(); ++i) {
      const float own = weight(i);
      if (own == 0 || busy_at(machine, i) > level * own) continue;
      people += busy_at(machine, i);
      room += own;
    }
    if (people / room >= level) break;
    level = people / room;
  }
  return level;
}

/// Returns a choice in reach that another member of the group has already made, or kNone.
CROWDSIM_HOST_DEVICE uint32_t choice_of_group(const TickContext& context) {
  const Slice choices = context.current_state().choices;
  for (uint32_t member = context.group.first;
       context.group.size > 1 && member < context.group.first + context.group.size; ++member) {
    const MemberSnapshot& snapshot = context.machine.member_snapshots[member];
    if (snapshot.tick != context.machine.tick || snapshot.visits != context.record.visits) continue;
    for (uint32_t i = choices.first; i < choices.end(); ++i) {
      if (context.machine.choices[i].index == snapshot.target && is_in_reach(context, i)) return i;
    }
  }
  return kNone;
}

CROWDSIM_HOST_DEVICE void take_choice(TickContext& context, uint32_t choice) {
  context.record.target = static_cast<uint16_t>(context.machine.choices[choice].index);
  context.record.goal = goal_of_choice(context, choice);
  context.record.phase = Phase::kWalking;
  context.record.held = 0;
}

/// Chooses among the targets of the state that are in reach, or among all of them if none is.
CROWDSIM_HOST_DEVICE void choose(TickContext& context) {
  const StateMachineView& machine = context.machine;
  const StateDef& state = context.current_state();
  if (state.choices.count == 1) return take_choice(context, state.choices.first);
  if (const uint32_t made = choice_of_group(context); made != kNone) return take_choice(context, made);
  const bool some_in_reach = any_in_reach(context);
  const auto weight = [&](uint32_t i) {
    return some_in_reach && !is_in_reach(context, i) ? 0 : machine.choices[i].weight;
  };
  const float level = state.least_busy ? filled_level(context, weight) : 1;
  take_choice(context, weighted_choice(state.choices, context.random_per_state(1), [&](uint32_t i) {
                return maximum(mul_add(level, weight(i), state.least_busy ? -busy_at(machine, i) : 0), 0.F);
              }));
}

/// Returns whether someone gives up the one exit that they picked, for the quickest of those that they picked it from.
/// They do when it is cut off, and when they are in its jam and a farther one has become quicker.
CROWDSIM_HOST_DEVICE bool gives_up_exit(const StepView& view, const Body& body, uint32_t id, const Goal& own,
                                        const Goal& any) {
  constexpr float kJammed = 0.3F;  // This is a speed, in m/s.
  const RouteView& routes = view.routes;
  const Point p = position_of(body);
  if ((body.packed & kNoRoute) != 0) return !sample_flow(routes, any.static_field, p).cut_off;
  if (is_waiting(body) || length(velocity_of(body)) > kJammed || !follows_dynamic_field(view, id)) return false;
  const FlowDirection nearest = routes.flow_direction(any.static_field, p);
  const FlowDirection quickest = routes.flow_direction(any.dynamic_field, p);
  const Vec way = sample_flow(routes, own.static_field, p).direction;
  return kind_of(nearest) == kOnRoute && kind_of(quickest) == kOnRoute && dot(direction_of(nearest), way) > 0.9F &&
         dot(direction_of(quickest), way) < -0.3F;
}

/// Returns the goal that someone has after they have thought again about `goal`, which is no twin.
CROWDSIM_HOST_DEVICE uint16_t reconsidered(const StepView& view, const Body& body, uint32_t id, uint16_t goal,
                                           uint32_t twin_offset) {
  const Goal* goals = view.routes.goals + twin_offset;
  const uint32_t fallback = goals[goal].fallback;
  return fallback != kNone && gives_up_exit(view, body, id, goals[goal], goals[fallback])
             ? static_cast<uint16_t>(fallback)
             : goal;
}

/// Returns whether someone is near enough to see that a door is shut of which nobody knows beforehand.
CROWDSIM_HOST_DEVICE bool finds_door_shut(const StepView& view, Point p) {
  constexpr float kRange = 5;
  constexpr float kShort = 0.1F;  // The line of sight ends this many metres before the door.
  const WallView& walls = view.walls;
  for (uint32_t i = 0; i < view.routes.unknown_door_count; ++i) {
    const uint32_t door = view.routes.unknown_doors[i];
    for (uint32_t edge = 0; walls.door_states[door].shut != 0 && edge < walls.doors[door].edges; ++edge) {
      const Vec to = away_from(walls.segments[walls.doors[door].first_edge + edge], p) * -1;
      if (length(to) < kRange && clear_of_walls(walls, {p, p + capped(to, maximum(length(to) - kShort, 0.F))}))
        return true;
    }
  }
  return false;
}

/// Lets someone with a state machine think again about the target to which they walk.
CROWDSIM_HOST_DEVICE void choose_again(TickContext& context) {
  BehaviourRecord& record = context.record;
  const uint16_t goal = reconsidered(context.view, context.body, context.id, record.goal, context.twin_offset);
  if (goal != record.goal) {
    record.goal = goal;
    record.target = kNoTarget;
  } else if ((context.body.packed & kNoRoute) != 0 && record.target != kNoTarget &&
             context.current_state().choices.count > 1 && context.once_in(kTicksPerSecond) && any_in_reach(context)) {
    choose(context);
  }
}

}  // namespace crowdsim
