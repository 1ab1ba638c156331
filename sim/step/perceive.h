// At their turn, a person searches their neighbours for what their state asks, and keeps the answers for the next tick.
// Every tick follows exactly one turn, so the searches are spread over its steps.
#pragma once
#include "sim/step/flock.h"

namespace crowdsim {

CROWDSIM_HOST_DEVICE bool density_suits(const Neighbourhood& context, const TransitionDef& transition) {
  // Counting is costly and density changes slowly, so it is counted only twice a second, unless the transition's moment
  // may not come again.
  if (context.machine.tick % (kTicksPerSecond / 2) != 0 && transition.chance == kNone && transition.event == kNone &&
      !transition.arrival)
    return false;
  const float density = density_around(context, transition.within);
  return density > transition.least_density && density < transition.most_density;
}

/// Returns whether the neighbours meet what transition number `number` asks of them. It makes no search for one that
/// cannot fire in the next tick.
CROWDSIM_HOST_DEVICE bool neighbours_meet(const Neighbourhood& context, const TransitionDef& transition,
                                          uint32_t number) {
  if (!transition.searches() || (context.record.due != 0 && !transition.urgent)) return false;
  if (!is_timely(context, transition, number, least_ticks_for(context, transition, number))) return false;
  if (transition.neighbours.count > 0 &&
      !sees_enough(context, transition.neighbours, transition.at_least, transition.within))
    return false;
  return !transition.counts_density() || density_suits(context, transition);
}

/// Returns whether a person has their turn to perceive in this step.
CROWDSIM_HOST_DEVICE bool perceives(const Mind& mind, uint32_t step) {
  return both(turn_of(mind.id) == turn_in(step), mind.intent.turn != Intent::kNever);
}

/// Makes the searches of the person in `slot`. `machine.tick` must be the number of the coming tick.
CROWDSIM_HOST_DEVICE void perceive(const StateMachineView& machine, const StepView& view, const SortedCrowd& crowd,
                                   const Mind* minds, int32_t slot, AngularDepthBuffer::Room room) {
  static_assert(kStepsPerTurn == kStepsPerTick);
  if (is_gone(crowd.bodies[slot])) return;
  const uint32_t id = minds[slot].id;
  BehaviourRecord& record = machine.records[id];
  const StateDef& state = machine.state_defs[record.state];
  const Neighbourhood context{
      {machine, view, crowd.bodies[slot], id, machine.group_of(id), record}, crowd, minds, slot};
  if (state.searches() && record.phase != Phase::kNew) {
    const SteeringOutput found = state.action == Action::kFlock
                                     ? flock(context, room)
                                     : SteeringOutput{nearest_in(context, state.choices, state.range)};
    machine.percepts[id] = {found.heading, found.pace};
  }
  uint32_t word = 0;
  for (uint32_t i = 0; state.transitions_search && i < state.transitions.count; ++i) {
    if (neighbours_meet(context, machine.transitions[state.transitions.first + i], i)) word |= 1U << i % 32;
    if (i % 32 != 31 && i + 1 < state.transitions.count) continue;
    machine.met_word(id, i) = word;
    word = 0;
  }
}

}  // namespace crowdsim
