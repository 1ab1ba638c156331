// To visit a target, a person chooses it, follows its flow field, and finds a spot there or in its queue.
#pragma once
#include "sim/step/steer.h"

namespace crowdsim {

CROWDSIM_HOST_DEVICE uint32_t weighted_choice(const StateMachineView& machine, Slice choices, uint32_t random_bits) {
  float rest = random_fraction(random_bits);
  uint32_t i = choices.first;
  for (; i + 1 < choices.end() && rest >= machine.choices[i].weight; ++i) rest -= machine.choices[i].weight;
  return i;
}

/// Chooses by water filling: all who ask in one tick are spread so as to fill the emptiest targets to one level. One
/// person alone gets the emptiest, and a trainful does not all get the same.
CROWDSIM_HOST_DEVICE uint32_t least_busy(const TickContext& context) {
  const StateMachineView& machine = context.machine;
  const Slice choices = context.current_state().choices;
  const auto busy = [&](uint32_t i) {
    return to_float(static_cast<int32_t>(machine.queue_states[machine.choices[i].index].busy));
  };
  const float asking = to_float(
      maximum(static_cast<int32_t>(machine.queue_states[machine.target_count + context.record.state].busy), 1));
  float level = INFINITY;
  for (uint32_t pass = 0; pass < choices.count; ++pass) {
    float people = asking;
    float room = 0;
    for (uint32_t i = choices.first; i < choices.end(); ++i) {
      if (busy(i) > level * machine.choices[i].weight) continue;
      people += busy(i);
      room += machine.choices[i].weight;
    }
    if (people / room >= level) break;
    level = people / room;
  }
  float rest = random_fraction(context.random_per_state(1)) * asking;
  uint32_t chosen = choices.first;
  for (uint32_t i = choices.first; i < choices.end() && rest >= 0; ++i) {
    const float lack = mul_add(level, machine.choices[i].weight, -busy(i));
    if (lack <= 0) continue;
    chosen = i;
    rest -= lack;
  }
  return chosen;
}

/// Returns the choice that another member of the group has already made, or kNone.
CROWDSIM_HOST_DEVICE uint32_t choice_of_group(const TickContext& context) {
  const Slice choices = context.current_state().choices;
  for (uint32_t member = context.group.first;
       context.group.size > 1 && member < context.group.first + context.group.size; ++member) {
    const MemberSnapshot& snapshot = context.machine.member_snapshots[member];
    if (snapshot.tick != context.machine.tick || snapshot.visits != context.record.visits) continue;
    for (uint32_t i = choices.first; i < choices.end(); ++i) {
      if (context.machine.choices[i].index == snapshot.target) return i;
    }
  }
  return kNone;
}

CROWDSIM_HOST_DEVICE void choose(TickContext& context) {
  const StateDef& state = context.current_state();
  uint32_t index = choice_of_group(context);
  if (index == kNone)
    index = state.least_busy ? least_busy(context)
                             : weighted_choice(context.machine, state.choices, context.random_per_state(1));
  const WeightedChoice choice = context.machine.choices[index];
  context.record.target = static_cast<uint16_t>(choice.index);
  context.record.goal = context.machine.goals[choice.goals + context.record.size];
  context.record.phase = Phase::kWalking;
}

/// Bids for a seat or a queue position. The lowest bid in each shard wins.
CROWDSIM_HOST_DEVICE void bid(const TickContext& context, float distance) {
  atomic_min(context.machine.bids + size_t{context.record.target} * kQueueShards + context.id % kQueueShards,
             static_cast<uint64_t>(to_bits(distance)) << 32 | context.id);
}

/// Tries one random spot of a place, and takes it if it is in sight. A group first tries consecutive spots, which lie
/// together.
CROWDSIM_HOST_DEVICE void look_for_spot(TickContext& context, const Target& place) {
  const bool together = context.record.held == 0 && context.current_state().action != Action::kWander;
  const uint32_t starts = place.spots.count - minimum(context.group.size, place.spots.count) + 1;
  const uint32_t index = high_product(together ? context.random_per_state(2) : context.random_per_tick(3), starts) +
                         context.id - context.group.first;
  context.record.spot = context.machine.spots[place.spots.first + index % place.spots.count];
  if (context.has_way_to(context.record.spot)) {
    context.record.phase = Phase::kNearing;
    context.record.held = 0;
  } else {
    ++context.record.held;
  }
}

/// Whoever is held up for some seconds on the way to their spot stays where they are.
CROWDSIM_HOST_DEVICE SteeringOutput near_spot(TickContext& context, Phase then) {
  const uint8_t patience = then == Phase::kThere ? 40 : 150;
  const SteeringOutput steering = approach(context, context.record.spot);
  if (length(context.record.spot - context.at()) >= kOnSpot && context.record.held < patience) return steering;
  context.record.phase = then;
  context.record.held = 0;
  return {};
}

/// Steers to a place or an exit. At an exit it is the walk that takes people out.
CROWDSIM_HOST_DEVICE SteeringOutput visit(TickContext& context) {
  constexpr uint8_t kMostLooks = 30;
  BehaviourRecord& record = context.record;
  const bool wanders = context.current_state().action == Action::kWander;
  if (record.phase == Phase::kThere && wanders) record.phase = Phase::kWalking;
  if (record.phase == Phase::kWalking) {
    const uint32_t inside = target_at(context.view.routes, record.goal, context.at());
    if (inside == kNone || inside < context.view.exits) return {{}, 1, true};
    record.target = static_cast<uint16_t>(inside);
    const Target& place = context.machine.targets[inside];
    if (place.kind == Target::kSeats && !wanders) {
      record.phase = Phase::kBidding;
    } else {
      look_for_spot(context, place);
      if (record.held >= kMostLooks) record.phase = Phase::kThere;
    }
  }
  if (record.phase == Phase::kBidding) bid(context, 0);
  if (record.phase == Phase::kNearing) return near_spot(context, Phase::kThere);
  return record.phase == Phase::kThere ? SteeringOutput{} : SteeringOutput{heading_of(context.body)};
}

/// Steers to the person's own spot in the queue. If that is round a corner, it steers to the spot nearest to it that
/// they can walk to.
CROWDSIM_HOST_DEVICE SteeringOutput stand_in_line(TickContext& context, const Target& counter) {
  const auto count = static_cast<int32_t>(counter.spots.count);
  for (int32_t attempt = 0; attempt < 2 * count; ++attempt) {
    const int32_t queue_position = context.record.queue_position + (attempt % 2 == 0 ? -attempt / 2 : attempt / 2 + 1);
    if (queue_position < 0 || queue_position >= count) continue;
    const Point spot = context.machine.spots[counter.spots.first + static_cast<uint32_t>(queue_position)];
    if (context.on_own_sheet(spot) && context.has_way_to(spot)) return approach(context, spot);
  }
  return {{}, 1, true};
}

/// The field leads to the head of the queue, and people turn to its tail when they see it.
CROWDSIM_HOST_DEVICE SteeringOutput join_queue(TickContext& context, const Target& counter) {
  constexpr float kNotices = 15;
  constexpr float kJoins = 1.5F;
  constexpr uint8_t kPatience = 10;
  BehaviourRecord& record = context.record;
  const uint32_t queued = context.machine.queue_states[record.target].length;
  const Point* line = context.machine.spots + counter.spots.first;
  const Point tail = line[minimum(queued, counter.spots.count - 1)];
  const float distance = length(tail - context.at());
  const bool sees_tail = distance < kNotices && context.on_own_sheet(tail) && context.has_way_to(tail);
  // Those who come upon the queue farther up join too, and walk back along it.
  bool beside = false;
  for (uint32_t i = 0; !sees_tail && !beside && i < maximum(queued, 1U); i += 2)
    beside = length(line[i] - context.at()) < kJoins && context.has_way_to(line[i]);
  record.phase = sees_tail || beside ? Phase::kBidding : Phase::kWalking;
  if (!sees_tail && !beside) return {{}, 1, true};
  if (queued == counter.spots.count) {
    // The queue is full, so they wait loosely round its end.
    if (distance < mul_add(random_fraction(context.random_per_state(3)), 4.F, kJoins) || beside ||
        record.held >= kPatience)
      return {};
  } else if (distance < kJoins || beside || record.held >= kPatience) {
    bid(context, distance);
  }
  return sees_tail ? approach(context, tail) : SteeringOutput{};
}

CROWDSIM_HOST_DEVICE SteeringOutput queue(TickContext& context) {
  const Target& counter = context.machine.targets[context.record.target];
  switch (context.record.phase) {
    case Phase::kWalking:
    case Phase::kBidding:
      return join_queue(context, counter);
    case Phase::kQueued:
      return stand_in_line(context, counter);
    case Phase::kCalled:
      if (!context.has_way_to(context.record.spot) && context.record.held < 100) return stand_in_line(context, counter);
      return near_spot(context, Phase::kAtCounter);
    case Phase::kNearing:  // They leave through a turnstile without slowing.
      if (length(context.record.spot - context.at()) > 2 * kOnSpot) return {near_spot(context, Phase::kThere).heading};
      context.record.phase = Phase::kThere;
      return {};
    default:
      return {};
  }
}

}  // namespace crowdsim
