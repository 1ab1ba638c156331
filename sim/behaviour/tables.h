// A scenario's state machine as the step reads it.
#pragma once
#include "crowdsim/scenario.h"
#include "sim/behaviour/record.h"
#include "sim/core/random.h"
#include "sim/nav/hazard_field.h"

namespace crowdsim {

using Action = Behaviour::Action;

/// In metres. With a seam's reach, it stays within the plan's margin.
inline constexpr double kFarthestNeighbour = 10;

/// Part of an array.
struct Slice {
  uint32_t first = 0;
  uint32_t count = 0;

  [[nodiscard]] CROWDSIM_HOST_DEVICE uint32_t end() const { return first + count; }
};

/// A state or a target that may be chosen or watched.
struct WeightedChoice {
  uint32_t index = 0;  ///< kNoTarget for the quickest of several.
  float weight = 1;    ///< Those of one choice add up to 1; for the least busy, each is then times its servers.
  uint32_t goals = 0;  ///< Where StateMachineView::goals has one for each class of radius.
};

/// A transition. All of its conditions must hold; kNone stands for one that it does not have.
struct TransitionDef {
  Slice to;  ///< Of the picks.
  bool arrival = false;
  bool urgent = false;  ///< Also fires during pre-movement, and while another rule's delay runs.
  uint32_t after = kNone;
  uint32_t chance = kNone;  ///< Per tick, of 2^32.
  uint32_t event = kNone;
  uint32_t in = kNone;  ///< A target.
  uint32_t sees_target = kNone;
  uint32_t sees_hazard = kNone;
  float least_density = 0;
  float most_density = INFINITY;
  Slice neighbours;  ///< Of the picks.
  uint32_t at_least = 1;
  float within = 0;
  uint32_t delay = kNone;
};

/// A state.
struct StateDef {
  Action action = Action::kWait;
  bool least_busy = false;
  uint16_t steered = 0;  ///< The goal of those who follow no field.
  Slice choices;         ///< Targets; or states, for those who follow or flee from others.
  Slice transitions;
  float pace = 1;
  Vec direction;
  float range = 0;
  float least_cosine = -1;
  float separation = 0;
  float alignment = 0;
  float cohesion = 0;
};

/// An exit, a place or a counter.
struct Target {
  enum Kind : uint8_t { kExit, kPlace, kSeats, kCounter };
  Kind kind = kExit;
  bool counted = false;    ///< Whether anything reads QueueState::busy.
  Slice spots;             ///< To stand on; of a counter, its queue from the head on.
  Slice servers;           ///< Of the spots.
  uint32_t out = kNone;    ///< The spot to which the served walk.
  uint32_t customers = 0;  ///< Where they begin: one for each server, then the queue.
  uint32_t service = 0;
};

/// What the others of a group know of a member.
struct MemberSnapshot {
  Point at;
  Vec heading;
  uint32_t tick = 0;
  uint32_t since = 0;
  uint16_t state = 0;
  uint16_t target = 0;
  uint8_t visits = 0;
};

/// Sums and bids are spread over this many lanes for each desk, so that few threads meet at one.
inline constexpr uint32_t kQueueShards = 64;
inline constexpr uint64_t kNoBid = UINT64_MAX;
/// A duration is a table of this many quantiles, in ticks.
inline constexpr uint32_t kQuantiles = 1024;

struct StateMachineView {
  const StateDef* state_defs = nullptr;
  const TransitionDef* transitions = nullptr;
  const WeightedChoice* choices = nullptr;
  const uint16_t* goals = nullptr;
  const Target* targets = nullptr;
  const Point* spots = nullptr;
  const float* durations = nullptr;
  const Group* groups = nullptr;  ///< Per id below `grouped_ids`.
  uint32_t grouped_ids = 0;
  uint32_t target_count = 0;
  uint32_t state_count = 0;
  uint32_t seed = 0;

  BehaviourRecord* records = nullptr;
  QueueState* queue_states = nullptr;
  Customer* customers = nullptr;
  uint32_t* alarmed_at = nullptr;
  // These hold nothing from one tick to the next.
  uint32_t* counts = nullptr;
  uint64_t* bids = nullptr;
  MemberSnapshot* member_snapshots = nullptr;
  /// Per state: nobody has been in it since this tick. It only saves searches, and changes no result.
  uint32_t* last_used = nullptr;

  HazardField hazard_field;
  uint32_t tick = 0;
  uint64_t events = 0;

  [[nodiscard]] CROWDSIM_HOST_DEVICE uint32_t queue_count() const { return target_count + state_count; }
  [[nodiscard]] CROWDSIM_HOST_DEVICE Group group_of(uint32_t id) const {
    return id < grouped_ids ? groups[id] : Group{id};
  }
  [[nodiscard]] CROWDSIM_HOST_DEVICE uint32_t random_bits(uint32_t who, uint32_t when, uint32_t what) const {
    return step_random(seed + what * 0x632BE5ABU, who, when);
  }
  /// Rounded up or down at random, which keeps the mean.
  [[nodiscard]] CROWDSIM_HOST_DEVICE uint32_t ticks(uint32_t duration, uint32_t random_bits) const {
    const float quantile = durations[duration * kQuantiles + high_product(random_bits, kQuantiles)];
    return static_cast<uint32_t>(quantile + to_float(static_cast<int32_t>(random_bits & 0xFF)) * (1.F / 256));
  }
};

}  // namespace crowdsim
