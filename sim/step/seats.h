// One thread for each place hands out its spots after everyone has thought, so every back end does so in one order.
#pragma once
#include "sim/behaviour/tables.h"

namespace crowdsim {

/// This class gives the free spots of one place to those who bid for one, and lets those who are blocked trade theirs.
/// It runs in the ticks in which leases are written.
class Usher {
 public:
  CROWDSIM_HOST_DEVICE Usher(const StateMachineView& machine, uint32_t index)
      : machine_(machine),
        index_(index),
        place_(machine.targets[index]),
        queue_(machine.queue_states[index]),
        leases_(machine.leases + place_.first_lease),
        bids_(machine.bids + size_t{index} * kQueueShards) {}

  CROWDSIM_HOST_DEVICE void hand_out(uint32_t bidders) const {
    for (uint32_t shard = 0; shard < kQueueShards; ++shard) {
      if (bids_[shard] >> 32 >= place_.spots.count) continue;
      trade(static_cast<uint32_t>(bids_[shard]), static_cast<uint32_t>(bids_[shard] >> 32));
      bids_[shard] = kNoBid;
    }
    if (bidders > 0) look_back();
    uint32_t looks = kMostLooks;
    for (uint32_t shard = 0; bidders > 0 && shard < kQueueShards; ++shard) {
      if (bids_[shard] == kNoBid) continue;
      if (!find_free(looks)) break;
      if (queue_.outside > 0) put_first(shard);
      give(static_cast<uint32_t>(bids_[shard]), queue_.length);
      --bidders;
    }
    for (uint32_t shard = 0; shard < kQueueShards; ++shard) bids_[shard] = kNoBid;
    queue_.outside = queue_.length == place_.spots.count ? bidders : 0;
  }

 private:
  /// A tick looks at no more than so many spots in each direction.
  static constexpr uint32_t kMostLooks = 256;
  static constexpr uint8_t kLongHoldUp = 60;  ///< It is in ticks.

  /// Lets the search begin at an earlier spot that has become free.
  CROWDSIM_HOST_DEVICE void look_back() const {
    const uint32_t first = machine_.tick / 2 % (queue_.length / kMostLooks + 1) * kMostLooks;
    for (uint32_t i = first; i < minimum(first + kMostLooks, queue_.length); ++i) {
      if (machine_.has_run_out(leases_[i])) queue_.length = i;
    }
  }

  [[nodiscard]] CROWDSIM_HOST_DEVICE bool find_free(uint32_t& looks) const {
    for (; queue_.length < place_.spots.count && looks > 0; ++queue_.length, --looks) {
      if (machine_.has_run_out(leases_[queue_.length])) return true;
    }
    return false;
  }

  /// Moves the bid of the longest wait to `shard`, from the shards after it.
  CROWDSIM_HOST_DEVICE void put_first(uint32_t shard) const {
    for (uint32_t other = shard + 1; other < kQueueShards; ++other) {
      const uint64_t lower = minimum(bids_[shard], bids_[other]);
      bids_[other] = maximum(bids_[shard], bids_[other]);
      bids_[shard] = lower;
    }
  }

  /// Someone who has left the phase in which they bid, by a transition in the same tick, gets nothing.
  CROWDSIM_HOST_DEVICE void give(uint32_t id, uint32_t number, Phase asked_in = Phase::kBidding) const {
    BehaviourRecord& record = machine_.records[id];
    if (record.target != index_ || record.phase != asked_in) return;
    record.spot = machine_.spots[place_.spots.first + number];
    record.phase = Phase::kNearing;
    record.held = 0;
    leases_[number] = machine_.lease_for(id);
  }

  /// Gives someone a spot that is free, or on which someone has settled. That person gets theirs.
  CROWDSIM_HOST_DEVICE void trade(uint32_t id, uint32_t wanted) const {
    const BehaviourRecord& record = machine_.records[id];
    if (record.target != index_ || record.phase != Phase::kBlocked) return;
    const uint32_t own = machine_.spot_at(place_, record.spot);
    if (machine_.has_run_out(leases_[wanted])) {
      // The front seats fill first, so a free one farther back is a last resort.
      if (place_.kind == Target::kSeats && wanted > own && record.held < kLongHoldUp) return;
      leases_[own] = 0;
    } else {
      const auto holder = static_cast<uint32_t>(leases_[wanted]);
      const BehaviourRecord& other = machine_.records[holder];
      if (other.target != index_ || other.phase != Phase::kThere || machine_.spot_at(place_, other.spot) != wanted)
        return;
      give(holder, own, Phase::kThere);
    }
    give(id, wanted, Phase::kBlocked);
  }

  const StateMachineView& machine_;
  uint32_t index_;
  const Target& place_;
  QueueState& queue_;
  Lease* leases_;
  uint64_t* bids_;
};

}  // namespace crowdsim
