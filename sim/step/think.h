// One person's tick, for both back ends. A back end runs post() for everyone if there are groups, then think() for
// everyone, then update_queues() for every desk, each in any order.
#pragma once
#include "sim/step/groups.h"
#include "sim/step/visit.h"

namespace crowdsim {

CROWDSIM_HOST_DEVICE void enter(TickContext& context, uint32_t state) {
  BehaviourRecord& record = context.record;
  record.state = static_cast<uint16_t>(state);
  record.since = context.machine.tick;
  record.due = 0;
  record.held = 0;
  ++record.visits;
  const StateDef& def = context.def();
  // Whoever waits still counts at the target that they came to.
  if (def.action != Action::kWait) record.target = kNoTarget;
  record.phase = def.least_busy ? Phase::kAsking : Phase::kWalking;
  const bool has_targets = def.choices.count > 0 && def.action != Action::kFollow && def.action != Action::kFleeFrom;
  if (has_targets && !def.least_busy) choose(context);
}

CROWDSIM_HOST_DEVICE SteeringOutput act(TickContext& context) {
  const StateDef& def = context.def();
  if (context.record.phase == Phase::kAsking) {
    if (context.record.since == context.machine.tick) return {heading_of(context.body)};
    choose(context);
  }
  switch (def.action) {
    case Action::kWait:
      return {};
    case Action::kDirection:
      return {def.direction};
    case Action::kQueue:
      return queue(context);
    case Action::kFollow:
      return follow(context);
    case Action::kFleeFrom:
      return flee_from(context);
    case Action::kFlock:
      return flock(context);
    default:
      if (def.choices.count > 0) return visit(context);
      return def.action == Action::kWander ? roam(context) : SteeringOutput{{}, 1, true};  // to their crowd's goal
  }
}

CROWDSIM_HOST_DEVICE bool density_suits(const TickContext& context, const TransitionDef& transition_def) {
  // A count is dear and changes slowly, so it is taken twice a second unless the rule's moment may not come again.
  if (context.machine.tick % (kTicksPerSecond / 2) != 0 && transition_def.chance == kNone &&
      transition_def.event == kNone && !transition_def.arrival)
    return false;
  const float density = density_round(context, transition_def.within);
  return density > transition_def.least_density && density < transition_def.most_density;
}

/// The cheap conditions come first.
CROWDSIM_HOST_DEVICE bool holds(const TickContext& context, const TransitionDef& transition_def, uint32_t number) {
  const StateMachineView& machine = context.machine;
  const RouteView& routes = context.view.routes;
  if (transition_def.arrival && context.record.phase != Phase::kThere) return false;
  if (transition_def.event != kNone && (machine.events >> transition_def.event & 1) == 0) return false;
  if (transition_def.arrival || transition_def.after != kNone) {
    const uint32_t least = transition_def.after == kNone
                               ? 0
                               : machine.ticks(transition_def.after, context.random_per_state(1000 + number));
    if (machine.tick - context.record.since < least || ticks_together(context) < static_cast<int32_t>(least))
      return false;
  }
  if (transition_def.chance != kNone &&
      machine.random_bits(context.group.first, machine.tick, 1000 + number) > transition_def.chance)
    return false;
  if (transition_def.in != kNone && !routes.targets[transition_def.in].holds(routes.edges, context.at())) return false;
  if (transition_def.sees_target != kNone &&
      !sees_target(context, machine.targets[transition_def.sees_target], transition_def.within))
    return false;
  if (transition_def.sees_hazard != kNone &&
      !sees_hazard(context, machine.hazard_field.hazards[transition_def.sees_hazard], transition_def.within))
    return false;
  if (transition_def.neighbours.count > 0 &&
      !sees_enough(context, transition_def.neighbours, transition_def.at_least, transition_def.within))
    return false;
  return (transition_def.least_density == 0 && transition_def.most_density == INFINITY) ||
         density_suits(context, transition_def);
}

/// Fires the first rule that holds. Returns the state that begins now, or kNone.
CROWDSIM_HOST_DEVICE uint32_t next_state(TickContext& context, bool waiting) {
  const StateMachineView& machine = context.machine;
  BehaviourRecord& record = context.record;
  const TransitionDef* transitions = machine.transitions + context.def().transitions.first;
  for (uint32_t i = 0; i < context.def().transitions.count; ++i) {
    const TransitionDef& transition_def = transitions[i];
    if (record.due != 0 ? !transition_def.urgent || transitions[record.pending].urgent
                        : waiting && !transition_def.urgent)
      break;
    if (!holds(context, transition_def, i)) continue;
    const uint32_t delay =
        transition_def.delay == kNone ? 0 : machine.ticks(transition_def.delay, context.random_per_state(2000 + i));
    // What neighbours did is noticed a tick later, which is part of the delay.
    record.due = machine.tick + delay - (delay > 0 && transition_def.neighbours.count > 0 ? 1 : 0);
    record.pending = static_cast<uint8_t>(i);
    break;
  }
  if (record.due == 0 || record.due > machine.tick) return kNone;
  return machine.choices[weighted(machine, transitions[record.pending].to, context.random_per_state(4))].index;
}

/// `crowd` and `minds` are as sorted for the last step. `moved` and `mind` are person `slot` after it. `record` is
/// room for a working copy, which a GPU keeps out of its registers.
CROWDSIM_HOST_DEVICE void think(const StateMachineView& machine, const StepView& view, const SortedCrowd& crowd,
                                const Mind* minds, int32_t slot, Body& moved, Mind& mind, BehaviourRecord& record) {
  if (is_gone(moved)) return;
  const uint32_t id = minds[slot].id;
  TickContext context{machine, view, crowd, minds, slot, crowd.bodies[slot], id, machine.group_of(id), record};
  record = machine.records[id];
  bool waiting = is_waiting(moved);

  // Whoever enters a state acts in it at once, and looks at its rules from the next tick on.
  SteeringOutput output;
  uint32_t next = record.phase == Phase::kNew && !waiting ? record.state : kNone;
  if (next == kNone) {
    if (!waiting) output = act(context);
    next = next_state(context, waiting);
  }
  if (next != kNone) {
    if (waiting) machine.alarmed_at[id] = machine.tick;
    waiting = false;
    enter(context, next);
    output = act(context);
  }
  if (output.routed && context.group.size > 1) output = keep_together(context);

  const StateDef& def = context.def();
  const bool stands = !output.routed && output.heading.x == 0 && output.heading.y == 0;
  const float pace = stands ? 0 : def.pace * output.pace * machine.hazard_field.pace(context.at());
  const float speed = minimum(to_float(record.speed) * pace, float{kHighestSpeed} / kVelocityUnit);
  mind = {id, static_cast<uint16_t>(rounded_product(speed, 1.F)), output.routed ? record.goal : def.steered};
  const int32_t packed = moved.packed & ~(waiting ? 0 : kWaiting);
  moved.packed = output.routed ? packed : (packed & 0xFFFF) | pack_heading(output.heading);
  if (record.phase >= Phase::kBidding && record.phase <= Phase::kAtCounter)
    record.tick = static_cast<uint8_t>(machine.tick);
  if (!record.same_as(machine.records[id])) machine.records[id] = record;  // most ticks change nothing

  if (atomic_load(machine.last_used + record.state) < machine.tick)
    atomic_store(machine.last_used + record.state, machine.tick);
  const bool counted = record.target != kNoTarget && machine.targets[record.target].counted;
  if (!counted && record.phase != Phase::kAsking) return;
  const size_t queue_state = counted ? record.target : machine.target_count + record.state;
  atomic_add(machine.counts + queue_state * kQueueShards + id % kQueueShards, 1);
}

}  // namespace crowdsim
