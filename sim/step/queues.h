// The queues of the targets are updated after everyone has thought. One thread updates each, so every back end keeps
// the same order.
#pragma once
#include "sim/step/seats.h"

namespace crowdsim {

/// This class keeps the order of one counter's queue, and serves it. Those who stand in line are served first come,
/// first served. The order follows where people really are, so nobody waits for someone who cannot get past them.
class CounterQueue {
 public:
  CROWDSIM_HOST_DEVICE CounterQueue(const StateMachineView& machine, uint32_t index)
      : machine_(machine),
        index_(index),
        counter_(machine.targets[index]),
        queue_(machine.queue_states[index]),
        servers_(machine.customers + counter_.customers),
        line_(servers_ + counter_.servers.count) {}

  CROWDSIM_HOST_DEVICE void serve(uint32_t bidders) const {
    for (uint32_t i = 0; i < counter_.servers.count; ++i) finish(servers_[i]);
    // Those who have left drop out, and the newcomer comes last.
    const uint32_t length = queue_.length;
    queue_.length = 0;
    for (uint32_t i = 0; i < length; ++i) {
      const Customer customer = line_[i];
      if (const BehaviourRecord* record = if_here(customer.id, Phase::kQueued)) {
        line_up(customer, record->queue_position < i ? record->queue_position : kNone);
      } else if (has_changed_queues(customer)) {
        queue_.waited += machine_.tick - customer.since;
      }
    }
    const uint32_t newcomer = take_best_bid();
    if (BehaviourRecord* record = if_here(newcomer, Phase::kBidding); record != nullptr && has_room()) {
      record->phase = Phase::kQueued;
      line_up({newcomer, machine_.tick - minimum(uint32_t{record->queue_position} * kTicksPerSecond, machine_.tick)},
              kNone);
      --bidders;
    }
    queue_.outside = bidders;
    queue_.longest = maximum(queue_.longest, queue_.length + bidders);
  }

 private:
  [[nodiscard]] CROWDSIM_HOST_DEVICE bool has_room() const { return queue_.length < counter_.line.count; }

  [[nodiscard]] CROWDSIM_HOST_DEVICE uint32_t take_best_bid() const {
    uint64_t best = kNoBid;
    for (uint32_t i = index_ * kQueueShards; i < (index_ + 1) * kQueueShards; ++i) {
      best = minimum(best, machine_.bids[i]);
      machine_.bids[i] = kNoBid;
    }
    return static_cast<uint32_t>(best);
  }

  /// Returns a person's record, or null if they have since left the plan, this target or that phase.
  [[nodiscard]] CROWDSIM_HOST_DEVICE BehaviourRecord* if_here(uint32_t id, Phase phase) const {
    if (id == kNone) return nullptr;
    BehaviourRecord* record = machine_.records + id;
    const bool here = record->target == index_ && record->tick == static_cast<uint8_t>(machine_.tick);
    return here && record->phase == phase ? record : nullptr;
  }

  /// The wait of someone who goes over to another counter still counts.
  [[nodiscard]] CROWDSIM_HOST_DEVICE bool has_changed_queues(const Customer& customer) const {
    const BehaviourRecord& record = machine_.records[customer.id];
    return record.target != index_ && record.since <= customer.since;
  }

  [[nodiscard]] CROWDSIM_HOST_DEVICE float distance_to(uint32_t position, const Customer& customer) const {
    return length(machine_.spots[counter_.line.first + position] - machine_.records[customer.id].spot);
  }

  /// Adds someone to the line, at its end or else at the position that they have taken. They also pass the one before
  /// them if that person is out of line and farther off. The first go to the free servers instead.
  CROWDSIM_HOST_DEVICE void line_up(const Customer& customer, uint32_t taken) const {
    constexpr float kClearlyNearer = 0.5F;
    uint32_t position = minimum(taken, queue_.length);
    if (position == queue_.length && position > 0) {
      const float before = distance_to(position - 1, line_[position - 1]);
      if (before > kOutOfLine && distance_to(position - 1, customer) < before - kClearlyNearer) --position;
    }
    for (uint32_t i = 0; position == 0 && i < counter_.servers.count; ++i) {
      if (servers_[i].id == kNone && distance_to(0, customer) <= kAtHead + counter_.spacing) return call(customer, i);
    }
    for (uint32_t i = queue_.length++; i > position; --i) put(line_[i - 1], i);
    put(customer, position);
  }

  CROWDSIM_HOST_DEVICE void put(const Customer& customer, uint32_t position) const {
    machine_.records[customer.id].queue_position = static_cast<uint16_t>(position);
    line_[position] = customer;
  }

  /// Calls a customer to a server. Service is timed from the call, so stepping up costs extra only where it takes
  /// longer than the service.
  CROWDSIM_HOST_DEVICE void call(const Customer& customer, uint32_t server) const {
    const uint32_t now = machine_.tick;
    servers_[server] = {customer.id, now,
                        now + machine_.ticks(counter_.service, machine_.random_bits(customer.id, now, 5))};
    BehaviourRecord& record = machine_.records[customer.id];
    record.phase = Phase::kCalled;
    record.spot = machine_.spots[counter_.servers.first + server];
    record.queue_position = 0;
    record.held = 0;
    queue_.waited += now - customer.since;
    ++queue_.called;
  }

  /// Returns the last person whom a gate has let in.
  [[nodiscard]] CROWDSIM_HOST_DEVICE Customer& passing() const { return line_[counter_.line.count]; }

  /// A gate serves nobody while that person is stuck in it, and the time counts as waiting.
  [[nodiscard]] CROWDSIM_HOST_DEVICE bool is_gate_blocked() const {
    constexpr uint8_t kStuck = 5;
    const BehaviourRecord* record = counter_.out == kNone ? nullptr : if_here(passing().id, Phase::kNearing);
    return record != nullptr && record->held >= kStuck;
  }

  CROWDSIM_HOST_DEVICE void finish(Customer& customer) const {
    if (if_here(customer.id, Phase::kCalled) != nullptr) return;
    if (BehaviourRecord* record = if_here(customer.id, Phase::kAtCounter)) {
      if (is_gate_blocked()) {
        customer = {customer.id, customer.since + 1, customer.ends + 1};
        ++queue_.waited;
        record->held = kAtBlockedGate;
      } else if (record->held == kAtBlockedGate) {
        record->held = 0;
      }
      if (machine_.tick < customer.ends) return;
      record->phase = counter_.out == kNone ? Phase::kThere : Phase::kNearing;
      record->held = 0;
      queue_.worked += machine_.tick - customer.since;
      if (counter_.out == kNone) {
        ++queue_.served;
      } else {
        record->spot = machine_.spots[counter_.out];
        passing() = customer;
      }
    } else if (if_here(customer.id, Phase::kBidding) != nullptr) {
      // They could not get to the server, so their wait goes on.
      queue_.waited += machine_.tick - customer.since;
      --queue_.called;
    }
    customer = {};
  }

  const StateMachineView& machine_;
  uint32_t index_;
  const Target& counter_;
  QueueState& queue_;
  Customer* servers_;
  Customer* line_;
};

CROWDSIM_HOST_DEVICE void update_queues(const StateMachineView& machine, uint32_t index) {
  uint32_t* counts = machine.counts + size_t{index} * kQueueCounts;
  uint32_t busy = 0;
  uint32_t bidders = 0;
  for (uint32_t i = 0; i < kQueueShards; ++i) {
    busy += counts[i];
    bidders += counts[kQueueShards + i];
    counts[i] = counts[kQueueShards + i] = 0;
  }
  machine.queue_states[index].busy = busy;
  if (index >= machine.target_count) return;
  if (machine.targets[index].is_place() && machine.writes_leases()) Usher(machine, index).hand_out(bidders);
  if (machine.targets[index].kind == Target::kCounter) CounterQueue(machine, index).serve(bidders);
}

}  // namespace crowdsim
