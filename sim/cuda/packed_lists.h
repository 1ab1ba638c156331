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

  static constexpr uint32_t kMostWords = 8;
  /// A list is put together here. The size is an odd number of 32-bit words, so that threads start in different banks.
  struct Scratch {
    uint32_t pairs[4 * kMostWords + 7];  // NOLINT(modernize-avoid-c-arrays): std::array's members are host functions
  };

  /// Lists those within `range` metres of the person in `slot`, and returns the first word. It marks a list that they
  /// do not fit.
  CROWDSIM_HOST_DEVICE ListWord make(const SortedCrowd& crowd, int32_t slot, Point p, float range,
                                     Scratch& scratch) const {
    auto* const entries = reinterpret_cast<std::byte*>(scratch.pairs);
    const float square = square_of(range);
    const uint32_t room = words * sizeof(ListWord);
    uint32_t used = 0;
    const auto put = [&](int32_t apart) {
      const auto entry = static_cast<int16_t>(apart);
      memcpy(__builtin_assume_aligned(entries + used, sizeof entry), &entry, sizeof entry);
    };
    crowd.for_each_span_near(p, range, [&](int32_t first_slot, int32_t size) {
      const int32_t end = first_slot + size - slot;
      if (first_slot - slot < -INT16_MAX || end > INT16_MAX + 1) used = room + 1;
      CROWDSIM_NO_UNROLL
      for (int32_t apart = first_slot - slot; apart < end && used <= room; apart += kBodiesBeyond + 1) {
        const Body* some = crowd.bodies + (slot + apart);
        uint32_t near = 0;
        for (int32_t k = 0; k <= kBodiesBeyond; ++k) near |= offset_to(some[k], p.x, p.y).square < square ? 1U << k : 0;
        for (int32_t k = 0; k <= kBodiesBeyond; ++k) {
          put(apart + k);
          used += both((near >> k & 1) != 0, both(apart + k < end, apart + k != 0)) ? sizeof(int16_t) : 0;
        }
      }
    });
    if (used > room) return first[slot] = {kOverflow};
    const uint32_t last = minimum<uint32_t>(used / sizeof(ListWord), words - 1);
    for (int k = 0; k < 8; ++k, used += sizeof(int16_t)) put(0);
    ListWord filled;
    CROWDSIM_NO_UNROLL
    for (uint32_t k = last + 1; k-- > 0;) {
      const uint32_t* pairs = scratch.pairs + size_t{4} * k;
      word(slot, k) = filled = {pairs[0], pairs[1], pairs[2], pairs[3]};
    }
    return filled;
  }

  /// Calls visit(slot) for everyone on a list that begins with `next`, and up to three times for its owner. `kShort`
  /// says that most lists end within a word. It returns false, and visits nobody, if they did not fit.
  template <bool kShort, class Visit>
  [[nodiscard]] CROWDSIM_HOST_DEVICE bool for_each(int32_t slot, ListWord next, const Visit& visit) const {
    if (next.a == kOverflow) return false;
    const auto visit_pair = [&](uint32_t pair) {
      visit(slot + static_cast<int16_t>(pair));
      visit(slot + (to_signed(pair) >> 16));
    };
    const ListWord* more = rest + slot;
    CROWDSIM_NO_UNROLL
    for (uint32_t left = words - 1; next.a != 0; --left, more += stride) {
      const ListWord now = next;
      next = {};
      if (now.d > 0xFFFF && left > 0) next = *more;
      visit_pair(now.a);
      visit_pair(now.b);
      if (now.c == 0) break;
      visit_pair(now.c);
      if (kShort && now.d == 0) break;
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
