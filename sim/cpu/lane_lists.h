// These are the CPU's neighbour lists, and the passing of data between people and lanes. `Lanes` says how a vector
// holds people: walk_scalar.cpp describes it.
#pragma once
#include "sim/cpu/walk_batch.h"

namespace crowdsim {

// NOLINTBEGIN(modernize-avoid-c-arrays): std::array's members are not force-inlined

/// This is a structure of arrays: it holds a struct of 32-bit fields for each lane, field by field.
template <class Lanes, class One>
struct alignas(64) Transposed {
  static constexpr size_t kFields = sizeof(One) / 4;
  uint32_t words[kFields][Lanes::kCount];

  CROWDSIM_HOST_DEVICE void put(int lane, const One& one) {
    for (size_t i = 0; i < kFields; ++i) memcpy(&words[i][lane], reinterpret_cast<const char*>(&one) + 4 * i, 4);
  }
  [[nodiscard]] CROWDSIM_HOST_DEVICE One get(int lane) const {
    One one{};
    for (size_t i = 0; i < kFields; ++i) memcpy(reinterpret_cast<char*>(&one) + 4 * i, &words[i][lane], 4);
    return one;
  }
  /// `All` is the same struct, with a vector for each field.
  template <class All>
  [[nodiscard]] CROWDSIM_HOST_DEVICE All all() const {
    static_assert(sizeof(All) == sizeof words);
    return __builtin_bit_cast(All, words);
  }
  template <class All>
  CROWDSIM_HOST_DEVICE void put_all(const All& vectors) {
    static_assert(sizeof(All) == sizeof words);
    memcpy(words, &vectors, sizeof words);
  }
};

/// Returns a vector of value(lane).
template <class Lanes, class Value>
CROWDSIM_HOST_DEVICE auto lanes_of(const Value& value) {
  int32_t values[Lanes::kCount];
  for (int lane = 0; lane < Lanes::kCount; ++lane) values[lane] = value(lane);
  return __builtin_bit_cast(IntOf<typename Lanes::Number>, values);
}

/// Returns the slots that Lanes::load() puts in the lanes, when it starts at slot `first`.
template <class Lanes>
CROWDSIM_HOST_DEVICE auto slots_from(int32_t first) {
  using I = IntOf<typename Lanes::Number>;
  return wrapping_add(lanes_of<Lanes>([](int lane) { return Lanes::person_in(lane); }), I(first));
}

/// This writes the lists of one vector of people. Each row holds a neighbour's slot for each lane. Short lists are
/// filled up with the person's own slot, to which a law gives nothing.
template <class Lanes>
class ListWriter {
 public:
  using F = Lanes::Number;
  using I = IntOf<F>;

  /// The rows begin at index `start` of the buffer.
  CROWDSIM_HOST_DEVICE ListWriter(SlotBuffer& buffer, size_t start, I owners)
      : owners_(owners), buffer_(buffer), start_(start) {}

  /// Lists for one lane those near `centre` for whom wanted(offsets) holds. Offsets are from the person in slot `own`,
  /// who is left out.
  template <class Wanted>
  CROWDSIM_HOST_DEVICE void list(int lane, const SortedCrowd& crowd, int32_t own, Point centre, float range,
                                 const Wanted& wanted) {
    const Point p = position_of(crowd.bodies[own]);
    constexpr int kFound = 128;
    int32_t found[kFound + Lanes::kCount];
    int count = 0;
    int32_t length = 0;
    crowd.for_each_span_near(centre, range, [&](int32_t first, int32_t size) __attribute__((always_inline)) {
      for (int32_t slot = first; slot < first + size; slot += Lanes::kCount) {
        const I slots = slots_from<Lanes>(slot);
        const BodyOf<I> others = Lanes::load(crowd.bodies + slot);
        const Offset<F> to = offset_to(others, I(p.x), I(p.y));
        count += Lanes::keep(both(both(slots < I(first + size), slots != I(own)), wanted(to)), slot, found + count);
        if (count < kFound) continue;
        append(lane, length, found, count);
        length += count;
        count = 0;
      }
    });
    append(lane, length, found, count);
  }

  [[nodiscard]] CROWDSIM_HOST_DEVICE int32_t rows() const { return rows_; }

 private:
  CROWDSIM_HOST_DEVICE void append(int lane, int32_t length, const int32_t* found, int count) {
    if (length + count > rows_) {
      const size_t end = start_ + static_cast<size_t>(length + count) * Lanes::kCount;
      if (end > buffer_.room) buffer_.grow(end);
      for (; rows_ < length + count; ++rows_) memcpy(row(rows_), &owners_, sizeof owners_);
    }
    int32_t* entry = row(length) + lane;
    for (ptrdiff_t i = 0; i < count; ++i) entry[i * Lanes::kCount] = found[i];
  }
  [[nodiscard]] CROWDSIM_HOST_DEVICE int32_t* row(int32_t number) const {
    return buffer_.slots + start_ + static_cast<size_t>(number) * Lanes::kCount;
  }

  I owners_;
  SlotBuffer& buffer_;
  size_t start_;
  int32_t rows_ = 0;
};

// NOLINTEND(modernize-avoid-c-arrays)

}  // namespace crowdsim
