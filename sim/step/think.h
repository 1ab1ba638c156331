// This is one person's tick of the state machine, for every back end. A back end runs snapshot_member() for everyone if
// there are groups, then think() for everyone, and then update_queues() for every queue, each in any order.
#pragma once
#include "sim/step/groups.h"
#include "sim/step/visit.h"

namespace crowdsim {

CROWDSIM_HOST_DEVICE void enter(TickContext& context, uint32_t next) {
  BehaviourRecord& record = context.record;
  record.state = static_cast<uint16_t>(next);
  record.since = context.machine.tick;
  record.due = 0;
  record.held = 0;
  ++record.visits;
  const StateDef& state = context.current_state();
  // Whoever waits still counts at the target that they came to.
  if (state.action != Action::kWait) record.target = kNoTarget;
  record.phase = state.least_busy ? Phase::kAsking : Phase::kWalking;
  const bool has_targets =
      state.choices.count > 0 && state.action != Action::kFollow && state.action != Action::kFleeFrom;
  if (has_targets && !state.least_busy) choose(context);
}

/// Steers by the neighbours. Whoever has not had a turn in this state yet keeps their heading.
CROWDSIM_HOST_DEVICE SteeringOutput act_on_percept(TickContext& context) {
  const Percept percept = context.machine.percepts[context.id];
  if (context.record.since == context.machine.tick || percept.pace == 0) return {heading_of(context.body)};
  const Action action = context.current_state().action;
  if (action == Action::kFlock) return {percept.to, percept.pace};
  return action == Action::kFollow ? follow(context, percept.to) : flee_from(context, percept.to);
}

CROWDSIM_HOST_DEVICE SteeringOutput act(TickContext& context) {
  const StateDef& state = context.current_state();
  if (context.record.phase == Phase::kAsking) {
    if (context.record.since == context.machine.tick) return {heading_of(context.body)};
    choose(context);
  }
  switch (state.action) {
    case Action::kWait:
      return {};
    case Action::kDirection:
      return {state.direction};
    case Action::kQueue:
      return queue(context);
    case Action::kFollow:
    case Action::kFleeFrom:
    case Action::kFlock:
      return act_on_percept(context);
    default:
      if (state.choices.count > 0) return visit(context);
      // Without a target, people go to their crowd's goal.
      return state.action == Action::kWander ? roam(context) : SteeringOutput{{}, 1, true};
  }
}

/// Returns whether all the conditions of a transition hold. It tests the cheap ones first.
CROWDSIM_HOST_DEVICE bool holds(const TickContext& context, const TransitionDef& transition, uint32_t number) {
  const StateMachineView& machine = context.machine;
  const RouteView& routes = context.view.routes;
  if (transition.arrival && context.record.phase != Phase::kThere) return false;
  if (transition.event != kNone && (machine.events >> transition.event & 1) == 0) return false;
  if (transition.searches() && (machine.met_word(context.id, number) >> number % 32 & 1) == 0) return false;
  const uint32_t least = least_ticks_for(context, transition, number);
  if (!is_timely(context, transition, number, least)) return false;
  if ((transition.arrival || transition.after != kNone) && ticks_together(context) < static_cast<int32_t>(least))
    return false;
  if (transition.in != kNone && !routes.targets[transition.in].holds(routes.edges, context.at())) return false;
  if (transition.sees_target != kNone &&
      !sees_target(context, machine.targets[transition.sees_target], transition.within))
    return false;
  return transition.sees_hazard == kNone ||
         sees_hazard(context, machine.hazard_field.hazards[transition.sees_hazard], transition.within);
}

/// Fires the first transition that holds. It returns the state that begins now, or kNone.
CROWDSIM_HOST_DEVICE uint32_t next_state(TickContext& context, bool waiting) {
  const StateMachineView& machine = context.machine;
  BehaviourRecord& record = context.record;
  const TransitionDef* transitions = machine.transitions + context.current_state().transitions.first;
  for (uint32_t i = 0; i < context.current_state().transitions.count; ++i) {
    const TransitionDef& transition = transitions[i];
    if (record.due != 0 ? !transition.urgent || transitions[record.pending].urgent : waiting && !transition.urgent)
      break;
    if (!holds(context, transition, i)) continue;
    const uint32_t delay =
        transition.delay == kNone ? 0 : machine.ticks(transition.delay, context.random_per_state(2000 + i));
    // What neighbours did is noticed a tick later, which is part of the delay.
    record.due = machine.tick + delay - (delay > 0 && transition.neighbours.count > 0 ? 1 : 0);
    record.pending = static_cast<uint8_t>(i);
    break;
  }
  if (record.due == 0 || record.due > machine.tick) return kNone;
  return machine.choices[weighted_choice(machine, transitions[record.pending].to, context.random_per_state(4))].index;
}

/// Takes the tick of a person who has moved from `before` to `moved` in the last step. `record` is room for a working
/// copy, which a GPU keeps out of its registers.
CROWDSIM_HOST_DEVICE void think(const StateMachineView& machine, const StepView& view, const Body& before, Body& moved,
                                Mind& mind, BehaviourRecord& record) {
  if (is_gone(moved)) return;
  const uint32_t id = mind.id;
  TickContext context{machine, view, before, id, machine.group_of(id), record};
  record = machine.records[id];
  bool waiting = is_waiting(moved);

  // Whoever enters a state acts in it at once, and tests its transitions from the next tick on.
  SteeringOutput steering;
  uint32_t next = record.phase == Phase::kNew && !waiting ? record.state : kNone;
  if (next == kNone) {
    if (!waiting) steering = act(context);
    next = next_state(context, waiting);
  }
  if (next != kNone) {
    if (waiting) machine.alarmed_at[id] = machine.tick;
    waiting = false;
    enter(context, next);
    steering = act(context);
  }
  if (steering.routed && context.group.size > 1) steering = keep_together(context);

  const StateDef& state = context.current_state();
  const bool stands = !steering.routed && steering.heading.x == 0 && steering.heading.y == 0;
  const float pace = stands ? 0 : state.pace * steering.pace * machine.hazard_field.pace(context.at());
  const float speed = minimum(to_float(record.speed) * pace, float{kHighestSpeed} / kVelocityUnit);
  mind.speed = static_cast<uint16_t>(rounded_product(speed, 1.F));
  mind.goal = steering.routed ? record.goal : machine.goals[state.steered + record.size];
  const int32_t packed = moved.packed & ~(waiting ? 0 : kWaiting);
  moved.packed = steering.routed ? packed : (packed & 0xFFFF) | pack_heading(steering.heading);
  if (record.phase >= Phase::kBidding && record.phase <= Phase::kAtCounter)
    record.tick = static_cast<uint8_t>(machine.tick);
  if (!record.same_as(machine.records[id])) machine.records[id] = record;  // Most ticks change nothing.

  if (atomic_load(machine.last_used + record.state) < machine.tick)
    atomic_store(machine.last_used + record.state, machine.tick);
  const bool counted = record.target != kNoTarget && machine.targets[record.target].counted;
  if (!counted && record.phase != Phase::kAsking) return;
  const size_t queue_index = counted ? record.target : machine.target_count + record.state;
  atomic_add(machine.counts + queue_index * kQueueShards + id % kQueueShards, 1);
}

}  // namespace crowdsim
