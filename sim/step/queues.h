// The books of the targets, kept after everyone has thought. One thread keeps each desk, so spots and places in a
// queue are handed out in an order that no back end changes.
#pragma once
#include "sim/behaviour/tables.h"

namespace crowdsim {

class Clerk {
 public:
  CROWDSIM_SHARED Clerk(const ScriptView& script, uint32_t index)
      : script_(script), index_(index), target_(script.targets[index]), desk_(script.desks[index]) {}

  CROWDSIM_SHARED void hand_out_seats() const {
    if (desk_.busy == 0) desk_.length = 0;
    for (uint32_t lane = 0; lane < kDeskLanes; ++lane) {
      Conduct* conduct = if_here(static_cast<uint32_t>(take_bid(lane)), Phase::kBidding);
      if (conduct == nullptr) continue;
      conduct->spot = script_.spots[target_.spots.first + desk_.length++ % target_.spots.count];
      conduct->phase = Phase::kNearing;
    }
  }

  CROWDSIM_SHARED void serve() const {
    Customer* servers = script_.customers + target_.customers;
    Customer* line = servers + target_.servers.count;
    for (uint32_t i = 0; i < target_.servers.count; ++i) finish(servers[i]);
    uint64_t best = kNoBid;
    for (uint32_t lane = 0; lane < kDeskLanes; ++lane) best = lesser(best, take_bid(lane));

    // Down the queue, and then the newcomer. Those who have left drop out, and the first go to the free servers.
    const uint32_t length = desk_.length;
    uint32_t kept = 0;
    uint32_t server = 0;
    for (uint32_t i = 0; i <= length; ++i) {
      const Customer customer = i < length ? line[i] : Customer{static_cast<uint32_t>(best), script_.tick};
      Conduct* conduct = if_here(customer.id, i < length ? Phase::kQueued : Phase::kBidding);
      if (conduct == nullptr) continue;
      while (server < target_.servers.count && servers[server].id != kNone) ++server;
      if (server < target_.servers.count) {
        call(customer, *conduct, server);
      } else {
        conduct->phase = Phase::kQueued;
        conduct->rank = static_cast<uint16_t>(kept);
        line[kept++] = customer;
      }
    }
    desk_.length = kept;
    desk_.longest = greater(desk_.longest, kept);
  }

 private:
  [[nodiscard]] CROWDSIM_SHARED uint64_t take_bid(uint32_t lane) const {
    uint64_t& slot = script_.bids[index_ * kDeskLanes + lane];
    const uint64_t bid = slot;
    slot = kNoBid;
    return bid;
  }

  /// Null for someone who has since left the plan, this target or that phase.
  [[nodiscard]] CROWDSIM_SHARED Conduct* if_here(uint32_t id, Phase phase) const {
    if (id == kNone) return nullptr;
    Conduct* conduct = script_.conducts + id;
    const bool here = conduct->target == index_ && conduct->tick == static_cast<uint8_t>(script_.tick);
    return here && conduct->phase == phase ? conduct : nullptr;
  }

  /// Service is timed from the call, so stepping up costs extra only where it takes longer than that.
  CROWDSIM_SHARED void call(const Customer& customer, Conduct& conduct, uint32_t server) const {
    const uint32_t now = script_.tick;
    script_.customers[target_.customers + server] = {
        customer.id, now, now + script_.ticks(target_.service, script_.lot(customer.id, now, 5))};
    conduct.phase = Phase::kCalled;
    conduct.spot = script_.spots[target_.servers.first + server];
    conduct.rank = 0;
    conduct.held = 0;
    desk_.waited += now - customer.since;
    ++desk_.called;
  }

  CROWDSIM_SHARED void finish(Customer& customer) const {
    if (if_here(customer.id, Phase::kCalled) != nullptr) return;
    if (Conduct* conduct = if_here(customer.id, Phase::kAtCounter)) {
      if (script_.tick < customer.ends) return;
      conduct->phase = target_.out == kNone ? Phase::kThere : Phase::kNearing;
      if (target_.out != kNone) conduct->spot = script_.spots[target_.out];
      desk_.worked += script_.tick - customer.since;
      ++desk_.served;
    }
    customer = {};
  }

  const ScriptView& script_;
  uint32_t index_;
  const Target& target_;
  Desk& desk_;
};

CROWDSIM_SHARED void keep_books(const ScriptView& script, uint32_t desk) {
  uint32_t busy = 0;
  for (uint32_t i = desk * kDeskLanes; i < (desk + 1) * kDeskLanes; ++i) {
    busy += script.counts[i];
    script.counts[i] = 0;
  }
  script.desks[desk].busy = busy;
  if (desk >= script.target_count) return;
  if (script.targets[desk].kind == Target::kSeats) Clerk(script, desk).hand_out_seats();
  if (script.targets[desk].kind == Target::kCounter) Clerk(script, desk).serve();
}

}  // namespace crowdsim
