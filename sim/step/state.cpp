#include "sim/step/state.h"

#include <array>
#include <bit>

#include "sim/core/random.h"

namespace crowdsim {
namespace {

uint64_t joined(uint32_t high, uint32_t low) { return uint64_t{high} << 32 | low; }

/// For types without padding.
template <class T>
uint64_t with_words(uint64_t hash, const T& value) {
  static_assert(std::has_unique_object_representations_v<T>);
  for (const uint32_t word : std::bit_cast<std::array<uint32_t, sizeof(T) / 4>>(value)) hash = combine(hash, word);
  return hash;
}

uint64_t with_behaviour(uint64_t hash, const BehaviourState& behaviour) {
  if (behaviour.conducts.empty()) return hash;
  for (const Conduct& conduct : behaviour.conducts) hash = with_words(hash, conduct);
  for (const Desk& desk : behaviour.desks) hash = with_words(hash, desk);
  for (const Customer& customer : behaviour.customers) hash = with_words(hash, customer);
  for (const uint32_t tick : behaviour.roused) hash = combine(hash, tick);
  for (const DoorRecord& record : behaviour.doors) {
    for (const bool shut : record.shut) hash = combine(hash, joined(record.tick, shut ? 1 : 0));
  }
  return combine(hash, behaviour.events);
}

uint64_t with_scenery(uint64_t hash, const State& state) {
  hash = with_behaviour(hash, state.behaviour);
  for (const Gate& gate : state.gates) hash = combine(combine(hash, gate.credit), 2 * gate.refill + gate.shut);
  for (const Conditions* conditions : {&state.routes.shown, &state.routes.pending}) {
    if (conditions->tick > 0) hash = combine(hash, conditions->tick);
    for (const bool shut : conditions->shut) hash = combine(hash, shut ? 1 : 0);
    for (const Throng& throng : conditions->throngs) {
      if (throng != Throng{})
        hash = combine(hash ^ joined(throng.people, throng.held), joined(throng.heading_x, throng.heading_y));
    }
  }
  for (const Errand& errand : state.errands.by_id) {
    if (errand.kind == Errand::kNoErrand) continue;
    hash = combine(hash ^ joined(errand.destination.x, errand.destination.y),
                   joined(errand.end - errand.next, errand.kind << 8 | errand.status));
  }
  return hash;
}

}  // namespace

void State::set_spare(size_t ids) {
  const size_t all = arrivals.size() - spare + ids;
  arrivals.resize(all);
  if (!errands.by_id.empty()) errands.by_id.resize(all);
  if (!behaviour.desks.empty()) behaviour.conducts.resize(all);
  spare = ids;
}

void State::drop_gone() {
  size_t kept = 0;
  for (size_t i = 0; i < counters.slots; ++i) {
    if (is_gone(bodies[i])) continue;
    bodies[kept] = bodies[i];
    minds[kept++] = minds[i];
  }
  bodies.resize(kept);
  minds.resize(kept);
  counters.slots = static_cast<uint32_t>(kept);
}

std::vector<uint32_t> State::slots_by_id() const {
  size_t ids = arrivals.size();
  for (const Mind& mind : minds) ids = std::max<size_t>(ids, mind.id + 1);
  std::vector<uint32_t> slots(ids, kNone);
  for (uint32_t slot = 0; slot < minds.size(); ++slot) slots[minds[slot].id] = slot;
  return slots;
}

uint64_t State::hash() const {
  uint64_t people = 0;  // a sum, which forgets the order
  for (size_t i = 0; i < bodies.size(); ++i) {
    const Body& body = bodies[i];
    const Mind& mind = minds[i];
    const uint64_t who = joined(mind.id, uint32_t{mind.speed} << 16 | mind.goal);
    people += combine(combine(scramble64(who), joined(body.x, body.y)), joined(body.motion, body.shape));
  }
  uint64_t hash = combine(people, joined(counters.step, counters.deferred));
  for (const Arrival& arrival : arrivals) hash = combine(hash, joined(arrival.step, arrival.exit));
  for (const uint32_t entered : entry_steps) hash = combine(hash, entered);
  // Doors and routes run on in an empty plan, for as many steps as a caller happens to ask for.
  return bodies.empty() ? hash : with_scenery(hash, *this);
}

}  // namespace crowdsim
