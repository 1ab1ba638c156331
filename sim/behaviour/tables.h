// These flat tables are a scenario's state machine in the form that kernels read.
#pragma once
#include "crowdsim/scenario.h"
#include "sim/behaviour/record.h"
#include "sim/core/random.h"
#include "sim/nav/hazard_field.h"

namespace crowdsim {

using Action = Behaviour::Action;

/// People notice each other within at most this many metres. Even from a periodic image, that stays within the plan's
/// margin.
inline constexpr double kFarthestNeighbour = 10;

/// A slice is a range of an array.
struct Slice {
  uint32_t first = 0;
  uint32_t count = 0;

  [[nodiscard]] CROWDSIM_HOST_DEVICE uint32_t end() const { return first + count; }
};

/// This is a state or a target that may be chosen or watched, with its weight.
struct WeightedChoice {
  uint32_t index = 0;  ///< It is kNoTarget for the quickest of several targets.
  /// The weights of one choice add up to 1. In a choice of the least busy, each is then multiplied by its target's
  /// number of servers.
  float weight = 1;
  uint32_t goals = 0;  ///< From this index on, StateMachineView::goals has a goal for each class of radius.
};

/// This is a compiled Transition. All its conditions must hold, and kNone stands for a condition that it does not have.
/// `after` and `delay` are indices of durations.
struct TransitionDef {
  Slice to;  ///< The next state is one of these `choices`.
  bool arrival = false;
  bool urgent = false;  ///< An urgent transition also fires during pre-movement, and while another's delay runs.
  uint32_t after = kNone;
  uint32_t chance = kNone;  ///< This is the probability per tick, times 2^32.
  uint32_t event = kNone;
  uint32_t in = kNone;  ///< The person must be inside this target.
  uint32_t sees_target = kNone;
  uint32_t sees_hazard = kNone;
  float least_density = 0;
  float most_density = INFINITY;
  Slice neighbours;  ///< These `choices` are the states to watch for.
  uint32_t at_least = 1;
  float within = 0;
  uint32_t delay = kNone;

  [[nodiscard]] CROWDSIM_HOST_DEVICE bool counts_density() const {
    return least_density != 0 || most_density != INFINITY;
  }
  /// Returns whether it depends on the neighbours.
  [[nodiscard]] CROWDSIM_HOST_DEVICE bool searches() const { return neighbours.count > 0 || counts_density(); }
};

/// This is a compiled state: its action, the action's parameters and its transitions.
struct StateDef {
  Action action = Action::kWait;
  bool least_busy = false;
  /// From this index of StateMachineView::goals on, each class has the goal for following no flow field in this state.
  uint32_t steered = 0;
  Slice choices;  ///< These are targets, or states for those who follow or flee from others.
  Slice transitions;
  float pace = 1;
  Vec direction;
  float range = 0;
  float least_cosine = -1;
  float separation = 0;
  float alignment = 0;
  float cohesion = 0;
  bool transitions_search = false;  ///< One of its transitions depends on the neighbours.

  /// Returns whether its action depends on the neighbours.
  [[nodiscard]] CROWDSIM_HOST_DEVICE bool searches() const {
    return action == Action::kFollow || action == Action::kFleeFrom || action == Action::kFlock;
  }
};

/// A place's spots lie on a square grid, with at most one in each cell.
struct SpotGrid {
  Point low;
  int32_t pitch = 1;  ///< It is in fixed-point units.
  int32_t columns = 0;
  int32_t rows = 0;
  uint32_t first_cell = 0;  ///< Its cells begin at this index of StateMachineView::spot_cells.

  /// Returns the index of the cell that lies `step` cells from that of `p`, or kNone.
  [[nodiscard]] CROWDSIM_HOST_DEVICE uint32_t cell(Point p, Point step = {}) const {
    const int32_t column = (p.x - low.x + 2 * pitch) / pitch - 2 + step.x;
    const int32_t row = (p.y - low.y + 2 * pitch) / pitch - 2 + step.y;
    return column < 0 || row < 0 || column >= columns || row >= rows ? kNone
                                                                     : first_cell + to_unsigned(row * columns + column);
  }
  [[nodiscard]] CROWDSIM_HOST_DEVICE Point middle() const {
    return {low.x + columns * pitch / 2, low.y + rows * pitch / 2};
  }
};

/// A target is an exit, a place or a counter.
struct Target {
  enum Kind : uint8_t { kExit, kPlace, kSeats, kCounter };
  Kind kind = kExit;
  bool counted = false;  ///< This says whether anything reads its QueueState::busy.
  Slice spots;           ///< People stand on these. A counter's are its line as it was drawn, from the head on.
  // The next two are for a place.
  SpotGrid grid{};
  uint32_t first_lease = 0;
  // The rest are for a counter.
  Slice line{};          ///< These spots begin with the drawn line, and go on beyond it.
  float spacing = 0;     ///< Most of them are this many metres apart.
  Slice servers{};       ///< People are served on these spots.
  uint32_t out = kNone;  ///< Those who have been served at a gate walk to this spot.
  /// Its customers begin at this index. There is one for each server, then the line, and one who passes the gate.
  uint32_t customers = 0;
  uint32_t service = 0;

  [[nodiscard]] CROWDSIM_HOST_DEVICE bool is_place() const { return kind == kPlace || kind == kSeats; }
};

/// Each member of a group publishes this for the others to read during a tick.
struct MemberSnapshot {
  Point at;
  Vec heading;
  uint32_t tick = 0;
  uint32_t since = 0;
  uint16_t state = 0;
  uint16_t target = 0;
  uint8_t visits = 0;
};

/// The sums and bids of each QueueState are spread over this many shards, so that few threads contend for one.
inline constexpr uint32_t kQueueShards = 64;
/// Each QueueState has a count of those who are busy and one of those who bid, in each shard.
inline constexpr uint32_t kQueueCounts = 2 * kQueueShards;
inline constexpr uint64_t kNoBid = UINT64_MAX;
/// Within this many metres of the head of a queue, someone can be called.
inline constexpr float kAtHead = 1;
/// This many metres from their spot, someone does not stand in line.
inline constexpr float kOutOfLine = 0.9F;
/// A lease lasts so many ticks, and is renewed after so many.
inline constexpr uint32_t kLeaseTicks = 12;
inline constexpr uint32_t kRenewalTicks = 8;
/// A distribution of durations is stored as a table of this many quantiles, in ticks.
inline constexpr uint32_t kQuantiles = 1024;

/// This holds everything that a tick of the state machines reads and writes, as pointers into a back end's memory.
struct StateMachineView {
  const StateDef* state_defs = nullptr;
  const TransitionDef* transitions = nullptr;
  const WeightedChoice* choices = nullptr;
  const uint16_t* goals = nullptr;
  const Target* targets = nullptr;
  const Point* spots = nullptr;
  const uint32_t* spot_cells = nullptr;  ///< Each holds the number of a spot within its place, or kNone.
  const float* durations = nullptr;
  const Group* groups = nullptr;  ///< There is one for each id below `grouped_ids`.
  uint32_t grouped_ids = 0;
  uint32_t target_count = 0;
  uint32_t state_count = 0;
  uint32_t seed = 0;
  uint32_t met_words = 0;  ///< Each id has this many words of `met`.

  BehaviourRecord* records = nullptr;
  Percept* percepts = nullptr;
  uint32_t* met = nullptr;
  QueueState* queue_states = nullptr;
  Customer* customers = nullptr;
  Lease* leases = nullptr;
  uint32_t* alarmed_at = nullptr;
  // These hold nothing from one tick to the next.
  uint32_t* counts = nullptr;
  uint64_t* bids = nullptr;
  MemberSnapshot* member_snapshots = nullptr;
  /// For each state, this holds a tick since which nobody has been in it. It only saves searches, and changes no
  /// result.
  uint32_t* last_used = nullptr;

  HazardField hazard_field;
  uint32_t tick = 0;
  uint64_t events = 0;

  [[nodiscard]] CROWDSIM_HOST_DEVICE uint32_t queue_count() const { return target_count + state_count; }
  /// Returns the number of the spot of a place whose cell lies `step` cells from that of `p`, or kNone.
  [[nodiscard]] CROWDSIM_HOST_DEVICE uint32_t spot_at(const Target& place, Point p, Point step = {}) const {
    const uint32_t cell = place.grid.cell(p, step);
    return cell == kNone ? kNone : spot_cells[cell];
  }
  /// Leases are read in odd ticks and written in even ones, so no result depends on the order of threads.
  [[nodiscard]] CROWDSIM_HOST_DEVICE bool writes_leases() const { return tick % 2 == 0; }
  [[nodiscard]] CROWDSIM_HOST_DEVICE Lease lease_for(uint32_t id) const { return Lease{tick + kLeaseTicks} << 32 | id; }
  [[nodiscard]] CROWDSIM_HOST_DEVICE bool has_run_out(Lease lease) const { return lease >> 32 <= tick; }
  /// Returns the word that holds a person's bit for transition number `number` of their state.
  [[nodiscard]] CROWDSIM_HOST_DEVICE uint32_t& met_word(uint32_t id, uint32_t number) const {
    return met[size_t{id} * met_words + number / 32];
  }
  [[nodiscard]] CROWDSIM_HOST_DEVICE Group group_of(uint32_t id) const {
    return id < grouped_ids ? groups[id] : Group{id};
  }
  [[nodiscard]] CROWDSIM_HOST_DEVICE uint32_t random_bits(uint32_t who, uint32_t when, uint32_t what) const {
    return step_random(seed + what * 0x632BE5ABU, who, when);
  }
  /// Draws a number of ticks from a duration's table. It is rounded up or down at random, which keeps the mean.
  [[nodiscard]] CROWDSIM_HOST_DEVICE uint32_t ticks(uint32_t duration, uint32_t random_bits) const {
    const float quantile = durations[duration * kQuantiles + high_product(random_bits, kQuantiles)];
    return static_cast<uint32_t>(quantile + to_float(static_cast<int32_t>(random_bits & 0xFF)) * (1.F / 256));
  }
};

}  // namespace crowdsim
