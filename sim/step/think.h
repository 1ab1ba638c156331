// One person's tick, for both back ends. A back end runs post() for everyone if there are groups, then think() for
// everyone, then keep_books() for every desk, each in any order.
#pragma once
#include "sim/step/groups.h"
#include "sim/step/visit.h"

namespace crowdsim {

CROWDSIM_SHARED void enter(Actor& actor, uint32_t state) {
  Conduct& conduct = actor.conduct;
  conduct.state = static_cast<uint16_t>(state);
  conduct.since = actor.script.tick;
  conduct.due = 0;
  conduct.held = 0;
  ++conduct.visits;
  const Role& role = actor.role();
  // Whoever waits still counts at the target that they came to.
  if (role.action != Action::kWait) conduct.target = kNoTarget;
  conduct.phase = role.least_busy ? Phase::kAsking : Phase::kWalking;
  const bool has_targets = role.picks.count > 0 && role.action != Action::kFollow && role.action != Action::kFleeFrom;
  if (has_targets && !role.least_busy) choose(actor);
}

CROWDSIM_SHARED Intent act(Actor& actor) {
  const Role& role = actor.role();
  if (actor.conduct.phase == Phase::kAsking) {
    if (actor.conduct.since == actor.script.tick) return {heading_of(actor.body)};
    choose(actor);
  }
  switch (role.action) {
    case Action::kWait:
      return {};
    case Action::kDirection:
      return {role.direction};
    case Action::kQueue:
      return queue(actor);
    case Action::kFollow:
      return follow(actor);
    case Action::kFleeFrom:
      return flee_from(actor);
    case Action::kFlock:
      return flock(actor);
    default:
      if (role.picks.count > 0) return visit(actor);
      return role.action == Action::kWander ? roam(actor) : Intent{{}, 1, true};  // to their crowd's goal
  }
}

CROWDSIM_SHARED bool density_suits(const Actor& actor, const Rule& rule) {
  // A count is dear and changes slowly, so it is taken twice a second unless the rule's moment may not come again.
  if (actor.script.tick % (kTicksPerSecond / 2) != 0 && rule.chance == kNone && rule.event == kNone && !rule.arrival)
    return false;
  const float density = density_round(actor, rule.within);
  return density > rule.least_density && density < rule.most_density;
}

/// The cheap conditions come first.
CROWDSIM_SHARED bool holds(const Actor& actor, const Rule& rule, uint32_t number) {
  const ScriptView& script = actor.script;
  const RouteView& routes = actor.view.routes;
  if (rule.arrival && actor.conduct.phase != Phase::kThere) return false;
  if (rule.event != kNone && (script.events >> rule.event & 1) == 0) return false;
  if (rule.arrival || rule.after != kNone) {
    const uint32_t least = rule.after == kNone ? 0 : script.ticks(rule.after, actor.fate(1000 + number));
    if (script.tick - actor.conduct.since < least || ticks_together(actor) < static_cast<int32_t>(least)) return false;
  }
  if (rule.chance != kNone && script.lot(actor.party.first, script.tick, 1000 + number) > rule.chance) return false;
  if (rule.in != kNone && !routes.exits[rule.in].holds(routes.edges, actor.at())) return false;
  if (rule.sees_target != kNone && !sees_target(actor, script.targets[rule.sees_target], rule.within)) return false;
  if (rule.sees_hazard != kNone && !sees_hazard(actor, script.haze.hazards[rule.sees_hazard], rule.within))
    return false;
  if (rule.neighbours.count > 0 && !sees_enough(actor, rule.neighbours, rule.at_least, rule.within)) return false;
  return (rule.least_density == 0 && rule.most_density == INFINITY) || density_suits(actor, rule);
}

/// Fires the first rule that holds. Returns the state that begins now, or kNone.
CROWDSIM_SHARED uint32_t next_state(Actor& actor, bool waiting) {
  const ScriptView& script = actor.script;
  Conduct& conduct = actor.conduct;
  const Rule* rules = script.rules + actor.role().rules.first;
  for (uint32_t i = 0; i < actor.role().rules.count; ++i) {
    const Rule& rule = rules[i];
    if (conduct.due != 0 ? !rule.urgent || rules[conduct.pending].urgent : waiting && !rule.urgent) break;
    if (!holds(actor, rule, i)) continue;
    const uint32_t delay = rule.delay == kNone ? 0 : script.ticks(rule.delay, actor.fate(2000 + i));
    // What neighbours did is noticed a tick later, which is part of the delay.
    conduct.due = script.tick + delay - (delay > 0 && rule.neighbours.count > 0 ? 1 : 0);
    conduct.pending = static_cast<uint8_t>(i);
    break;
  }
  if (conduct.due == 0 || conduct.due > script.tick) return kNone;
  return script.picks[weighted(script, rules[conduct.pending].to, actor.fate(4))].index;
}

/// `crowd` and `minds` are as sorted for the last step. `moved` and `mind` are person `slot` after it. `conduct` is
/// room for a working copy, which a GPU keeps out of its registers.
CROWDSIM_SHARED void think(const ScriptView& script, const StepView& view, const SortedCrowd& crowd, const Mind* minds,
                           int32_t slot, Body& moved, Mind& mind, Conduct& conduct) {
  if (is_gone(moved)) return;
  const uint32_t id = minds[slot].id;
  Actor actor{script, view, crowd, minds, slot, crowd.bodies[slot], id, script.party_of(id), conduct};
  conduct = script.conducts[id];
  bool waiting = is_waiting(moved);

  // Whoever enters a state acts in it at once, and looks at its rules from the next tick on.
  Intent intent;
  uint32_t next = conduct.phase == Phase::kNew && !waiting ? conduct.state : kNone;
  if (next == kNone) {
    if (!waiting) intent = act(actor);
    next = next_state(actor, waiting);
  }
  if (next != kNone) {
    if (waiting) script.roused[id] = script.tick;
    waiting = false;
    enter(actor, next);
    intent = act(actor);
  }
  if (intent.routed && actor.party.size > 1) intent = keep_together(actor);

  const Role& role = actor.role();
  const bool stands = !intent.routed && intent.heading.x == 0 && intent.heading.y == 0;
  const float pace = stands ? 0 : role.pace * intent.pace * script.haze.pace(actor.at());
  const float speed = lesser(to_float(conduct.speed) * pace, float{kHighestSpeed} / kVelocityUnit);
  mind = {id, static_cast<uint16_t>(rounded_product(speed, 1.F)), intent.routed ? conduct.goal : role.steered};
  const int32_t shape = moved.shape & ~(waiting ? 0 : kWaiting);
  moved.shape = intent.routed ? shape : (shape & 0xFFFF) | pack_heading(intent.heading);
  if (conduct.phase >= Phase::kBidding && conduct.phase <= Phase::kAtCounter)
    conduct.tick = static_cast<uint8_t>(script.tick);
  if (!conduct.same_as(script.conducts[id])) script.conducts[id] = conduct;  // most ticks change nothing

  if (atomic_load(script.last_used + conduct.state) < script.tick)
    atomic_store(script.last_used + conduct.state, script.tick);
  const bool counted = conduct.target != kNoTarget && script.targets[conduct.target].counted;
  if (!counted && conduct.phase != Phase::kAsking) return;
  const size_t desk = counted ? conduct.target : script.target_count + conduct.state;
  atomic_add(script.counts + desk * kDeskLanes + id % kDeskLanes, 1);
}

}  // namespace crowdsim
