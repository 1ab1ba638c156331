// What changes as the state machines run. People think in ticks of a tenth of a second, all after the same step.
#pragma once
#include <vector>

#include "sim/geometry/tiles.h"
#include "sim/model/person.h"

namespace crowdsim {

inline constexpr uint32_t kStepsPerTick = 6;
inline constexpr int kTicksPerSecond = 10;
inline constexpr uint16_t kNoTarget = 0xFFFF;

/// How far someone has come with what their state does.
enum class Phase : uint8_t {
  kNew,      ///< Has not thought yet.
  kAsking,   ///< Which target is the least busy; is told in the next tick.
  kWalking,  ///< Down a field.
  kBidding,  ///< For a spot in a place or a queue.
  kQueued,
  kCalled,
  kAtCounter,
  kNearing,  ///< Straight to `spot`.
  kThere,
};

/// One person's machine, in one sector of memory. Indexed by id.
struct alignas(16) BehaviourRecord {
  Point spot;
  uint32_t since = 0;  ///< The tick at which the state began.
  uint32_t due = 0;    ///< The tick at which rule `pending` takes effect; 0 if none has fired.
  uint16_t state = 0;
  uint16_t speed = 0;  ///< Their own, in kVelocityUnit.
  uint16_t goal = 0;   ///< Of the field that they follow.
  uint16_t target = kNoTarget;
  uint16_t queue_position = 0;  ///< In a queue.
  uint8_t visits = 0;           ///< Counts the states entered.
  uint8_t pending = 0;
  Phase phase = Phase::kNew;
  uint8_t held = 0;  ///< Ticks without headway.
  uint8_t size = 0;  ///< The class of their radius.
  uint8_t tick = 0;  ///< The low bits of the last one in which they were bidding, queuing or being served.

  /// In all that thinking can change.
  [[nodiscard]] CROWDSIM_HOST_DEVICE bool same_as(const BehaviourRecord& other) const {
    return spot.x == other.spot.x && spot.y == other.spot.y && since == other.since && due == other.due &&
           state == other.state && goal == other.goal && target == other.target && visits == other.visits &&
           pending == other.pending && phase == other.phase && held == other.held && tick == other.tick;
  }
};
static_assert(sizeof(BehaviourRecord) == 32);

/// The books of a target.
struct QueueState {
  uint64_t waited = 0;  ///< Ticks in the queue, of all who were called.
  uint64_t worked = 0;  ///< Ticks of service, of all who were served.
  uint32_t busy = 0;    ///< How many were there or on their way in the last tick.
  uint32_t length = 0;  ///< Of a queue; or the number of spots of a place that have been handed out.
  uint32_t longest = 0;
  uint32_t called = 0;
  uint32_t served = 0;
  uint32_t unused = 0;  ///< Instead of padding, which the hash would read.
};

/// Someone in a queue or at a counter.
struct Customer {
  uint32_t id = kNone;
  uint32_t since = 0;
  uint32_t ends = 0;  ///< Of service.
};

/// The members of a group have consecutive ids.
struct Group {
  uint32_t first = 0;
  uint32_t size = 1;
};

/// Which doors were shut from a tick on. Hazards follow from a list of these, so they need no saving.
struct DoorChange {
  uint32_t tick = 0;
  std::vector<bool> shut;
};

struct BehaviourState {
  std::vector<BehaviourRecord> records;  ///< Empty if the scenario has no behaviour.
  std::vector<QueueState> queue_states;  ///< Per target; then per state, where `busy` counts those who are asking.
  std::vector<Customer> customers;
  std::vector<uint32_t> alarmed_at;  ///< Per id that has pre-movement: the tick at which an alarm cut it short, or 0.
  uint64_t events = 0;               ///< A bit for each that is on.
  std::vector<DoorChange> doors;
};

}  // namespace crowdsim
