// The queues of the targets are updated after everyone has thought. One thread updates each queue, so seats and queue
// positions are handed out in the same order on every back end.
#pragma once
#include "sim/behaviour/tables.h"

namespace crowdsim {

/// This class hands out the seats of one place, or serves the queue of one counter.
class QueueUpdater {
 public:
  CROWDSIM_HOST_DEVICE QueueUpdater(const StateMachineView& machine, uint32_t index)
      : machine_(machine), index_(index), target_(machine.targets[index]), queue_(machine.queue_states[index]) {}

  CROWDSIM_HOST_DEVICE void hand_out_seats() const {
    if (queue_.busy == 0) queue_.length = 0;
    for (uint32_t shard = 0; shard < kQueueShards; ++shard) {
      BehaviourRecord* record = if_here(static_cast<uint32_t>(take_bid(shard)), Phase::kBidding);
      if (record == nullptr) continue;
      record->spot = machine_.spots[target_.spots.first + queue_.length++ % target_.spots.count];
      record->phase = Phase::kNearing;
    }
  }

  CROWDSIM_HOST_DEVICE void serve() const {
    Customer* servers = machine_.customers + target_.customers;
    Customer* line = servers + target_.servers.count;
    for (uint32_t i = 0; i < target_.servers.count; ++i) finish(servers[i]);
    uint64_t best = kNoBid;
    for (uint32_t shard = 0; shard < kQueueShards; ++shard) best = minimum(best, take_bid(shard));

    // The loop goes down the queue and ends with the newcomer. Those who have left drop out, and the first go to the
    // free servers.
    const uint32_t length = queue_.length;
    uint32_t kept = 0;
    uint32_t server = 0;
    for (uint32_t i = 0; i <= length; ++i) {
      const Customer customer = i < length ? line[i] : Customer{static_cast<uint32_t>(best), machine_.tick};
      BehaviourRecord* record = if_here(customer.id, i < length ? Phase::kQueued : Phase::kBidding);
      if (record == nullptr) continue;
      while (server < target_.servers.count && servers[server].id != kNone) ++server;
      if (server < target_.servers.count) {
        call(customer, *record, server);
      } else {
        record->phase = Phase::kQueued;
        record->queue_position = static_cast<uint16_t>(kept);
        line[kept++] = customer;
      }
    }
    queue_.length = kept;
    queue_.longest = maximum(queue_.longest, kept);
  }

 private:
  [[nodiscard]] CROWDSIM_HOST_DEVICE uint64_t take_bid(uint32_t shard) const {
    uint64_t& slot = machine_.bids[index_ * kQueueShards + shard];
    const uint64_t bid = slot;
    slot = kNoBid;
    return bid;
  }

  /// Returns a person's record, or null if they have since left the plan, this target or that phase.
  [[nodiscard]] CROWDSIM_HOST_DEVICE BehaviourRecord* if_here(uint32_t id, Phase phase) const {
    if (id == kNone) return nullptr;
    BehaviourRecord* record = machine_.records + id;
    const bool here = record->target == index_ && record->tick == static_cast<uint8_t>(machine_.tick);
    return here && record->phase == phase ? record : nullptr;
  }

  /// Calls a customer to a server. Service is timed from the call, so stepping up costs extra only where it takes
  /// longer than the service.
  CROWDSIM_HOST_DEVICE void call(const Customer& customer, BehaviourRecord& record, uint32_t server) const {
    const uint32_t now = machine_.tick;
    machine_.customers[target_.customers + server] = {
        customer.id, now, now + machine_.ticks(target_.service, machine_.random_bits(customer.id, now, 5))};
    record.phase = Phase::kCalled;
    record.spot = machine_.spots[target_.servers.first + server];
    record.queue_position = 0;
    record.held = 0;
    queue_.waited += now - customer.since;
    ++queue_.called;
  }

  CROWDSIM_HOST_DEVICE void finish(Customer& customer) const {
    if (if_here(customer.id, Phase::kCalled) != nullptr) return;
    if (BehaviourRecord* record = if_here(customer.id, Phase::kAtCounter)) {
      if (machine_.tick < customer.ends) return;
      record->phase = target_.out == kNone ? Phase::kThere : Phase::kNearing;
      if (target_.out != kNone) record->spot = machine_.spots[target_.out];
      queue_.worked += machine_.tick - customer.since;
      ++queue_.served;
    }
    customer = {};
  }

  const StateMachineView& machine_;
  uint32_t index_;
  const Target& target_;
  QueueState& queue_;
};

CROWDSIM_HOST_DEVICE void update_queues(const StateMachineView& machine, uint32_t index) {
  uint32_t busy = 0;
  for (uint32_t i = index * kQueueShards; i < (index + 1) * kQueueShards; ++i) {
    busy += machine.counts[i];
    machine.counts[i] = 0;
  }
  machine.queue_states[index].busy = busy;
  if (index >= machine.target_count) return;
  if (machine.targets[index].kind == Target::kSeats) QueueUpdater(machine, index).hand_out_seats();
  if (machine.targets[index].kind == Target::kCounter) QueueUpdater(machine, index).serve();
}

}  // namespace crowdsim
