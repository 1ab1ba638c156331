// Going to a target: choosing it, walking down its field, and finding a spot there or in its queue.
#pragma once
#include "sim/step/steer.h"

namespace crowdsim {

CROWDSIM_SHARED uint32_t weighted(const ScriptView& script, Slice picks, uint32_t lot) {
  float rest = share_of(lot);
  uint32_t i = picks.first;
  for (; i + 1 < picks.end() && rest >= script.picks[i].weight; ++i) rest -= script.picks[i].weight;
  return i;
}

/// All who ask in one tick are shared out so as to fill the emptiest targets to one level. One alone gets the emptiest,
/// and a trainful does not all get the same.
CROWDSIM_SHARED uint32_t least_busy(const Actor& actor) {
  const ScriptView& script = actor.script;
  const Slice picks = actor.role().picks;
  const auto busy = [&](uint32_t i) {
    return to_float(static_cast<int32_t>(script.desks[script.picks[i].index].busy));
  };
  const float asking =
      to_float(greater(static_cast<int32_t>(script.desks[script.target_count + actor.conduct.state].busy), 1));
  float level = INFINITY;
  for (uint32_t pass = 0; pass < picks.count; ++pass) {
    float people = asking;
    float room = 0;
    for (uint32_t i = picks.first; i < picks.end(); ++i) {
      if (busy(i) > level * script.picks[i].weight) continue;
      people += busy(i);
      room += script.picks[i].weight;
    }
    if (people / room >= level) break;
    level = people / room;
  }
  float rest = share_of(actor.fate(1)) * asking;
  uint32_t chosen = picks.first;
  for (uint32_t i = picks.first; i < picks.end() && rest >= 0; ++i) {
    const float lack = mul_add(level, script.picks[i].weight, -busy(i));
    if (lack <= 0) continue;
    chosen = i;
    rest -= lack;
  }
  return chosen;
}

/// What another of the group has chosen already, or kNone.
CROWDSIM_SHARED uint32_t pick_of_party(const Actor& actor) {
  const Slice picks = actor.role().picks;
  for (uint32_t member = actor.party.first; actor.party.size > 1 && member < actor.party.first + actor.party.size;
       ++member) {
    const Post& post = actor.script.posts[member];
    if (post.tick != actor.script.tick || post.visits != actor.conduct.visits) continue;
    for (uint32_t i = picks.first; i < picks.end(); ++i) {
      if (actor.script.picks[i].index == post.target) return i;
    }
  }
  return kNone;
}

CROWDSIM_SHARED void choose(Actor& actor) {
  const Role& role = actor.role();
  uint32_t index = pick_of_party(actor);
  if (index == kNone) index = role.least_busy ? least_busy(actor) : weighted(actor.script, role.picks, actor.fate(1));
  const Pick pick = actor.script.picks[index];
  actor.conduct.target = static_cast<uint16_t>(pick.index);
  actor.conduct.goal = actor.script.goals[pick.goals + actor.conduct.size];
  actor.conduct.phase = Phase::kWalking;
}

/// The lowest bid of a lane wins.
CROWDSIM_SHARED void bid(const Actor& actor, float distance) {
  atomic_min(actor.script.bids + size_t{actor.conduct.target} * kDeskLanes + actor.id % kDeskLanes,
             static_cast<uint64_t>(to_bits(distance)) << 32 | actor.id);
}

/// Any spot in sight. A group's first try is a run of spots, which lie together.
CROWDSIM_SHARED void look_for_spot(Actor& actor, const Target& place) {
  const bool together = actor.conduct.held == 0 && actor.role().action != Action::kWander;
  const uint32_t starts = place.spots.count - lesser(actor.party.size, place.spots.count) + 1;
  const uint32_t index = high_product(together ? actor.fate(2) : actor.whim(3), starts) + actor.id - actor.party.first;
  actor.conduct.spot = actor.script.spots[place.spots.first + index % place.spots.count];
  if (actor.has_way_to(actor.conduct.spot)) {
    actor.conduct.phase = Phase::kNearing;
    actor.conduct.held = 0;
  } else {
    ++actor.conduct.held;
  }
}

/// Whoever is held up for some seconds on the way to their spot stays where they are.
CROWDSIM_SHARED Intent near_spot(Actor& actor, Phase then) {
  const uint8_t patience = then == Phase::kThere ? 40 : 150;
  const Intent intent = approach(actor, actor.conduct.spot);
  if (length(actor.conduct.spot - actor.at()) >= kOnSpot && actor.conduct.held < patience) return intent;
  actor.conduct.phase = then;
  actor.conduct.held = 0;
  return {};
}

/// To a place or an exit. The walk takes people out at an exit.
CROWDSIM_SHARED Intent visit(Actor& actor) {
  constexpr uint8_t kMostLooks = 30;
  Conduct& conduct = actor.conduct;
  const bool wanders = actor.role().action == Action::kWander;
  if (conduct.phase == Phase::kThere && wanders) conduct.phase = Phase::kWalking;
  if (conduct.phase == Phase::kWalking) {
    const uint32_t inside = exit_at(actor.view.routes, conduct.goal, actor.at());
    if (inside == kNone || inside < actor.view.exits) return {{}, 1, true};
    conduct.target = static_cast<uint16_t>(inside);
    const Target& place = actor.script.targets[inside];
    if (place.kind == Target::kSeats && !wanders) {
      conduct.phase = Phase::kBidding;
    } else {
      look_for_spot(actor, place);
      if (conduct.held >= kMostLooks) conduct.phase = Phase::kThere;
    }
  }
  if (conduct.phase == Phase::kBidding) bid(actor, 0);
  if (conduct.phase == Phase::kNearing) return near_spot(actor, Phase::kThere);
  return conduct.phase == Phase::kThere ? Intent{} : Intent{heading_of(actor.body)};
}

/// To their own spot in the queue; round a corner, to the nearest to it that they can walk to.
CROWDSIM_SHARED Intent stand_in_line(Actor& actor, const Target& counter) {
  const auto count = static_cast<int32_t>(counter.spots.count);
  for (int32_t attempt = 0; attempt < 2 * count; ++attempt) {
    const int32_t rank = actor.conduct.rank + (attempt % 2 == 0 ? -attempt / 2 : attempt / 2 + 1);
    if (rank < 0 || rank >= count) continue;
    const Point spot = actor.script.spots[counter.spots.first + static_cast<uint32_t>(rank)];
    if (actor.on_own_sheet(spot) && actor.has_way_to(spot)) return approach(actor, spot);
  }
  return {{}, 1, true};
}

/// The field leads to the head of the queue, and people turn to its tail when they see it.
CROWDSIM_SHARED Intent join_queue(Actor& actor, const Target& counter) {
  constexpr float kNotices = 15;
  constexpr float kJoins = 1.5F;
  constexpr uint8_t kPatience = 10;
  Conduct& conduct = actor.conduct;
  const uint32_t queued = actor.script.desks[conduct.target].length;
  const Point* line = actor.script.spots + counter.spots.first;
  const Point tail = line[lesser(queued, counter.spots.count - 1)];
  const float distance = length(tail - actor.at());
  const bool sees_tail = distance < kNotices && actor.on_own_sheet(tail) && actor.has_way_to(tail);
  // Those who come upon the queue farther up join too, and walk back along it.
  bool beside = false;
  for (uint32_t i = 0; !sees_tail && !beside && i < greater(queued, 1U); i += 2)
    beside = length(line[i] - actor.at()) < kJoins && actor.has_way_to(line[i]);
  conduct.phase = sees_tail || beside ? Phase::kBidding : Phase::kWalking;
  if (!sees_tail && !beside) return {{}, 1, true};
  if (queued == counter.spots.count) {
    // It is full, so they wait loosely round its end.
    if (distance < mul_add(share_of(actor.fate(3)), 4.F, kJoins) || beside || conduct.held >= kPatience) return {};
  } else if (distance < kJoins || beside || conduct.held >= kPatience) {
    bid(actor, distance);
  }
  return sees_tail ? approach(actor, tail) : Intent{};
}

CROWDSIM_SHARED Intent queue(Actor& actor) {
  const Target& counter = actor.script.targets[actor.conduct.target];
  switch (actor.conduct.phase) {
    case Phase::kWalking:
    case Phase::kBidding:
      return join_queue(actor, counter);
    case Phase::kQueued:
      return stand_in_line(actor, counter);
    case Phase::kCalled:
      if (!actor.has_way_to(actor.conduct.spot) && actor.conduct.held < 100) return stand_in_line(actor, counter);
      return near_spot(actor, Phase::kAtCounter);
    case Phase::kNearing:  // out through a gate, without slowing
      if (length(actor.conduct.spot - actor.at()) > 2 * kOnSpot) return {near_spot(actor, Phase::kThere).heading};
      actor.conduct.phase = Phase::kThere;
      return {};
    default:
      return {};
  }
}

}  // namespace crowdsim
