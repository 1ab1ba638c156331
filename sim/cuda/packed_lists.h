// These are the GPU's neighbour lists. An entry is the 16-bit distance from a person's slot to a neighbour's, and a
// word holds eight. A list ends at the first 0, which is the person themselves, to whom a law gives nothing. The code
// runs on the host too, so that it is tested without a GPU.
#pragma once
#include "sim/model/agent_input.h"
#include "sim/model/neighbour_grid.h"

namespace crowdsim::cuda {

struct alignas(16) ListWord {
  uint32_t a = 0;
  uint32_t b = 0;
  uint32_t c = 0;
  uint32_t d = 0;
};

/// Word k of everyone's list lies together, so that a warp reads it in one piece.
struct PackedLists {
  ListWord* first = nullptr;
  ListWord* rest = nullptr;
  uint32_t stride = 0;
  uint32_t words = 0;  ///< A list has at most this many. It is 0 if no lists are kept.

  /// Lists those within `range` metres of the person in `slot`. It marks a list that they do not fit.
  CROWDSIM_HOST_DEVICE void make(const SortedCrowd& crowd, int32_t slot, Point p, float range) const {
    ListWord filling;
    uint32_t count = 0;
    bool fits = true;
    crowd.for_each_near(p, range, [&](int32_t other) {
      if (offset_to(crowd.bodies[other], p.x, p.y).square >= square_of(range) || other == slot) return;
      fits = fits && to_unsigned(other - slot + INT16_MAX) <= 2 * INT16_MAX;
      filling = {filling.a << 16 | (to_unsigned(other - slot) & 0xFFFF), filling.b << 16 | filling.a >> 16,
                 filling.c << 16 | filling.b >> 16, filling.d << 16 | filling.c >> 16};
      if (++count % 8 != 0) return;
      if (count <= 8 * words) word(slot, count / 8 - 1) = filling;
      filling = {};
    });
    if (count < 8 * words) word(slot, count / 8) = filling;
    if (!fits || count > 8 * words) first[slot] = {kOverflow};
  }

  /// Calls visit(slot) for everyone on a list that begins with `next`, and up to three times for its owner. It returns
  /// false, and visits nobody, if they did not fit.
  template <class Visit>
  [[nodiscard]] CROWDSIM_HOST_DEVICE bool for_each(int32_t slot, ListWord next, const Visit& visit) const {
    if (next.a == kOverflow) return false;
    const auto visit_pair = [&](uint32_t pair) {
      visit(slot + static_cast<int16_t>(pair));
      visit(slot + (to_signed(pair) >> 16));
    };
#ifdef __CUDA_ARCH__
#pragma unroll 1
#endif
    for (uint32_t k = 1; next.a != 0; ++k) {
      const ListWord now = next;
      next = now.d > 0xFFFF && k < words ? word(slot, k) : ListWord{};
      visit_pair(now.a);
      visit_pair(now.b);
      if (now.c == 0) break;
      visit_pair(now.c);
      visit_pair(now.d);
    }
    return true;
  }

 private:
  static constexpr uint32_t kOverflow = 0x8000;

  [[nodiscard]] CROWDSIM_HOST_DEVICE ListWord& word(int32_t slot, uint32_t k) const {
    return k == 0 ? first[slot] : rest[size_t{k - 1} * stride + to_unsigned(slot)];
  }
};

}  // namespace crowdsim::cuda
