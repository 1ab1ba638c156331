#pragma once
#include <algorithm>
#include <numeric>
#include <vector>

#include "sim/core/none.h"
#include "sim/model/person.h"

namespace crowdsim {

/// Returns the slots in the order of their ids. Its cost follows the number of minds, however high the ids have grown.
inline std::vector<uint32_t> slots_in_order_of_id(const std::vector<Mind>& minds) {
  if (minds.empty()) return {};
  const auto [low, high] = std::ranges::minmax(minds, {}, &Mind::id);
  const size_t span = size_t{high.id} - low.id + 1;
  if (span > 16 * minds.size()) {
    std::vector<uint32_t> slots(minds.size());
    std::iota(slots.begin(), slots.end(), 0);
    std::ranges::sort(slots, {}, [&](uint32_t slot) { return minds[slot].id; });
    return slots;
  }
  // Where the ids are dense, placing each is several times quicker than a sort.
  std::vector<uint32_t> slots(span, kNone);
  for (uint32_t slot = 0; slot < minds.size(); ++slot) slots[minds[slot].id - low.id] = slot;
  std::erase(slots, kNone);
  return slots;
}

}  // namespace crowdsim
