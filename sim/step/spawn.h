// Spawning brings people in during a run. Someone enters when their time has come and their position is free, both of
// the crowd and of earlier spawns that could enter in this step too. Those who share a spot enter in turn, and only the
// first in line is looked at, so a step costs the same however long the backlog is.
#pragma once
#include "sim/core/arena.h"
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

/// These are the spawns before and after one on the same spot.
struct SpotLinks {
  uint32_t before = kNone;
  uint32_t after = kNone;
};

/// This is how far the lists of a SpawnView have come. It is no state: from zero, the first step fills them again.
struct SpawnCursor {
  uint32_t seen = 0;    ///< Every spawn before this one has been due in an earlier step.
  uint32_t fronts = 0;  ///< These two count the elements of the lists of the same names.
  uint32_t kept = 0;
};

/// This holds the pending spawns and their working arrays, as pointers into a device's memory.
struct SpawnView {
  const PendingSpawn* spawns = nullptr;  ///< They are sorted by step, and then by id.
  uint32_t count = 0;
  uint32_t* spawn_steps = nullptr;
  const SpotLinks* spots = nullptr;
  SpawnCursor* cursor = nullptr;
  uint32_t* fronts = nullptr;  ///< These spawns are due, and first in line on their spots. They are in any order.
  uint32_t* kept = nullptr;    ///< The fronts of the next step are gathered here.
  // Claims are chained in a spatial hash of square metres. Both arrays have `count` elements and hold kNone between
  // steps. The last element of a chain links to itself.
  uint32_t* chain_heads = nullptr;
  uint32_t* chain_links = nullptr;

  /// Runs the entry stage. for_all(n, work) must call work(i) for each i below n, in any order, and return once all are
  /// done. enter(slot, spawn) puts someone into the people's arrays. Several threads may share one call.
  template <class ForAll, class Enter>
  CROWDSIM_HOST_DEVICE void admit_due(StepCounters* counters, const SortedCrowd& crowd, const ForAll& for_all,
                                      const Enter& enter) const {
    const uint32_t step = counters->step;
    const uint32_t due = due_by(step);
    const uint32_t seen = minimum(maximum(cursor->seen, counters->first_waiting), due);
    if (seen == due && cursor->fronts == 0) return;
    for_all(due - seen, [&](uint32_t i) { line_up(seen + i); });
    const uint32_t waiting = cursor->fronts;
    for_all(waiting, [&](uint32_t i) { claim(fronts[i], crowd); });
    for_all(waiting, [&](uint32_t i) {
      if (const uint32_t slot = admit(fronts[i], counters); slot != kNone) enter(slot, spawns[fronts[i]]);
    });
    for_all(waiting, [&](uint32_t i) { release(fronts[i], due); });
    for_all(due - seen, [&](uint32_t i) {
      if (spawns[seen + i].step == step && spawn_steps[seen + i] == 0) atomic_add(&counters->deferred, 1);
    });
    for_all(cursor->kept, [&](uint32_t i) { fronts[i] = kept[i]; });
    for_all(1, [&](uint32_t /*thread*/) {
      *cursor = {due, cursor->kept, 0};
      if (cursor->fronts == 0) counters->first_waiting = due;
    });
  }

 private:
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

  /// Makes a spawn that has become due a front, unless it has to wait for the one before it.
  CROWDSIM_HOST_DEVICE void line_up(uint32_t index) const {
    const uint32_t before = spots[index].before;
    if (spawn_steps[index] == 0 && (before == kNone || spawn_steps[before] != 0))
      fronts[atomic_add(&cursor->fronts, 1)] = index;
  }

  /// Enters a waiting spawn in the spatial hash, unless someone in the crowd overlaps it.
  CROWDSIM_HOST_DEVICE void claim(uint32_t index, const SortedCrowd& crowd) const {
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
    if (chain_links[index] == kNone || yields(index)) return kNone;
    spawn_steps[index] = counters->step;
    atomic_add(&counters->entered, 1);
    return atomic_add(&counters->slots, 1);
  }

  /// Clears a front's claim. If it has entered, the next on its spot takes its place, once that is due.
  CROWDSIM_HOST_DEVICE void release(uint32_t index, uint32_t due) const {
    const uint32_t next = spawn_steps[index] == 0 ? index : spots[index].after;
    if (next < due && spawn_steps[next] == 0) kept[atomic_add(&cursor->kept, 1)] = next;
    if (chain_links[index] == kNone) return;
    chain_links[index] = kNone;
    atomic_exchange(head(spawns[index].body, 0, 0), kNone);
  }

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

/// Puts the spawns and their working arrays into `memory`, where `spawn_steps` must already lie.
SpawnView spawn_view_of(const std::vector<PendingSpawn>& spawns, uint32_t* spawn_steps, Arena& memory);

}  // namespace crowdsim
