#include "sim/step/state.h"

#include "sim/core/random.h"

namespace crowdsim {
namespace {

uint64_t joined(uint32_t high, uint32_t low) { return uint64_t{high} << 32 | low; }

}  // namespace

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
  return hash;
}

}  // namespace crowdsim
