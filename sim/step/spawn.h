// Spawning brings people in during a run. Someone enters when their time has come and their position is free, both of
// the crowd and of earlier spawns that could enter in this step too. A back end runs `claim`, `admit` and `release` in
// turn, each over all due spawns and in any order.
#pragma once
#include "sim/core/atomic.h"
#include "sim/core/random.h"
#include "sim/geometry/tiles.h"
#include "sim/model/neighbour_grid.h"
#include "sim/step/state.h"

namespace crowdsim {

CROWDSIM_HOST_DEVICE bool overlap(const Body& a, const Body& b) {
  const Vec between = position_of(a) - position_of(b);
  const float touch = radius_of(a) + radius_of(b);
  return dot(between, between) < touch * touch;
}

/// This holds the pending spawns and their working arrays, as pointers into a device's memory.
struct SpawnView {
  const PendingSpawn* spawns = nullptr;  ///< They are sorted by step, and then by id.
  uint32_t count = 0;
  uint32_t* spawn_steps = nullptr;
  // Claims are chained in a spatial hash of square metres. Both arrays have `count` elements and hold kNone between
  // steps. The last element of a chain links to itself.
  uint32_t* chain_heads = nullptr;
  uint32_t* chain_links = nullptr;

  /// Returns the index after the last spawn whose time has come.
  [[nodiscard]] CROWDSIM_HOST_DEVICE uint32_t due_by(uint32_t step) const {
    uint32_t low = 0;
    for (uint32_t high = count; low < high;) {
      const uint32_t middle = low + (high - low) / 2;
      if (spawns[middle].step <= step) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  /// Enters a waiting spawn in the spatial hash, unless someone in the crowd overlaps it.
  CROWDSIM_HOST_DEVICE void claim(uint32_t index, const SortedCrowd& crowd) const {
    if (spawn_steps[index] != 0) return;
    const Body body = spawns[index].body;
    bool taken = false;
    crowd.for_each_near(position_of(body), radius_of(body) + crowd.widest,
                        [&](int32_t slot) { taken = taken || overlap(body, crowd.bodies[slot]); });
    if (taken) return;
    const uint32_t next = atomic_exchange(head(body, 0, 0), index);
    chain_links[index] = next == kNone ? index : next;
  }

  /// Returns the spawn's slot in the people's arrays, or kNone if it does not enter now.
  CROWDSIM_HOST_DEVICE uint32_t admit(uint32_t index, StepCounters* counters) const {
    if (chain_links[index] == kNone || yields(index)) {
      if (spawns[index].step == counters->step) atomic_add(&counters->deferred, 1);
      return kNone;
    }
    spawn_steps[index] = counters->step;
    atomic_add(&counters->entered, 1);
    return atomic_add(&counters->slots, 1);
  }

  CROWDSIM_HOST_DEVICE void release(uint32_t index) const {
    if (chain_links[index] == kNone) return;
    chain_links[index] = kNone;
    atomic_exchange(head(spawns[index].body, 0, 0), kNone);
  }

 private:
  [[nodiscard]] CROWDSIM_HOST_DEVICE uint32_t* head(const Body& body, int dx, int dy) const {
    const auto square =
        static_cast<uint32_t>(pack_pair((body.x >> kFractionBits) + dx, (body.y >> kFractionBits) + dy));
    return chain_heads + high_product(scramble32(square), count);
  }

  [[nodiscard]] CROWDSIM_HOST_DEVICE bool yields(uint32_t index) const {
    const Body body = spawns[index].body;
    for (int square = 0; square < 9; ++square) {
      for (uint32_t other = *head(body, square % 3 - 1, square / 3 - 1); other != kNone;) {
        if (other < index && overlap(body, spawns[other].body)) return true;
        other = chain_links[other] == other ? kNone : chain_links[other];
      }
    }
    return false;
  }
};

}  // namespace crowdsim
