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

  /// Returns how many entries of scratch it takes to make a list of this many words.
  CROWDSIM_HOST_DEVICE static constexpr uint32_t room_for(uint32_t list_words) { return 8 * list_words + 8; }

  /// Lists those within `range` metres of the person in `slot`, and returns the first word. It marks a list that they
  /// do not fit. The entries of `scratch` lie kPitch apart.
  template <ptrdiff_t kPitch>
  CROWDSIM_HOST_DEVICE ListWord make(const SortedCrowd& crowd, int32_t slot, Point p, float range,
                                     int16_t* scratch) const {
    constexpr int32_t kAtOnce = kBodiesBeyond + 1;
    const float square = square_of(range);
    const auto room = static_cast<int32_t>(kPitch * 8 * words);
    int32_t used = 0;
    crowd.for_each_span_near(p, range, [&](int32_t first_slot, int32_t size) {
      const int32_t end = first_slot + size - slot;
      if (first_slot - slot < -INT16_MAX || end > INT16_MAX + 1) used = room + 1;
      const Body* some = crowd.bodies + first_slot;
      CROWDSIM_NO_UNROLL
      for (int32_t apart = first_slot - slot; apart < end && used <= room; apart += kAtOnce, some += kAtOnce) {
        float squares[kAtOnce];  // NOLINT(modernize-avoid-c-arrays): std::array's members are host functions
        for (int32_t k = 0; k < kAtOnce; ++k) squares[k] = offset_to(some[k], p.x, p.y).square;
        for (int32_t k = 0; k < kAtOnce; ++k) {
          scratch[used] = static_cast<int16_t>(apart + k);
          if (both(squares[k] < square, both(k < end - apart, apart != -k))) used += kPitch;
        }
      }
    });
    if (used > room) return first[slot] = {kOverflow};
    for (int32_t k = 0; k < 8; ++k) scratch[used + k * kPitch] = 0;
    ListWord filled;
    CROWDSIM_NO_UNROLL
    for (auto k = minimum<uint32_t>(to_unsigned(used) / (8 * kPitch) + 1, words); k-- > 0;) {
      const int16_t* entries = scratch + 8 * kPitch * k;
      const auto pair = [&](int32_t i) {
        return to_unsigned(pack_pair<int32_t>(entries[i * kPitch], entries[(i + 1) * kPitch]));
      };
      word(slot, k) = filled = {pair(0), pair(2), pair(4), pair(6)};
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
