#pragma once
#include "sim/core/atomic.h"
#include "sim/step/sense.h"

namespace crowdsim {

/// This takes people out of the plan between two steps, and counts them with the path followers who leave at their
/// destination. A back end applies it to every slot.
struct RemovalView {
  const uint32_t* ids = nullptr;  ///< They are in ascending order.
  uint32_t count = 0;

  CROWDSIM_HOST_DEVICE void apply(const StepView& view, uint32_t step, Body& body, const Mind& mind) const {
    uint32_t low = 0;
    for (uint32_t span = count; span > 1; span -= span / 2) low += ids[low + span / 2] <= mind.id ? span / 2 : 0;
    if (is_gone(body) || ids[low] != mind.id) return;
    body = vacant_body();
    view.arrivals[mind.id] = {maximum(step, 1U), view.exits};
    atomic_add(view.exit_counts + view.exits, 1);
  }
};

}  // namespace crowdsim
