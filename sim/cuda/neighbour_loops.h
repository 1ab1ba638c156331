// These are two neighbour loops for a thread whose candidates lie in shared memory, as one stretch of a tile for each
// row. A warp takes as long as its busiest thread, so both keep a long stretch from holding up the other threads' next
// row.
#pragma once
#include "sim/cuda/kernels.h"

namespace crowdsim::cuda {

/// A block of the walk has this many threads. Small blocks wait less for their slowest warp.
inline constexpr int kWalkBlock = 128;
inline constexpr int kRows = 2 * kRowsInRange + 1;
inline constexpr uint32_t kBodySize = sizeof(Body);
/// The loops may read this many bodies before and after a stretch. Their values are never used.
inline constexpr int kOverreach = 2;

// NOLINTBEGIN(modernize-avoid-c-arrays): std::array's members are host functions

// The inner loops keep addresses in the shared window, which spares them all arithmetic on indices.
__device__ __forceinline__ uint32_t address_of(const void* shared) {
  return static_cast<uint32_t>(__cvta_generic_to_shared(shared));
}
template <class T>
__device__ __forceinline__ T& shared_at(uint32_t address) {
  return *static_cast<T*>(__cvta_shared_to_generic(address));
}

/// A stretch is a range of bodies in shared memory. Both addresses are below 2^16.
struct Stretch {
  uint32_t begin;
  uint32_t end;
};

/// A query describes the person whose neighbours are sought.
struct NeighbourQuery {
  Point p;
  float range;       ///< It is squared, and in fixed-point units.
  uint32_t address;  ///< It is the address of the person's own body in the tile.

  [[nodiscard]] __device__ __forceinline__ Offset<float> to(const Body& other) const {
    return offset_to(other, p.x, p.y, range);
  }
  /// This overload loads only the position of the body at an address.
  [[nodiscard]] __device__ __forceinline__ Offset<float> to(uint32_t other) const {
    const int2 place = shared_at<int2>(other);
    return to(Body{place.x, place.y, 0, 0});
  }
};

/// This loop suits a heavy law. It compacts the candidates in range into a list, and then applies the law to those.
class CompactedLoop {
 public:
  static constexpr bool kStartsOnTile = false;

  __device__ __forceinline__ void start(const Stretch* stretches, const NeighbourQuery& /*query*/) {
#pragma unroll
    for (int row = 0; row < kRows; ++row) packed_[row] = stretches[row].begin + (stretches[row].end << 16);
  }

  /// All the threads in `lanes` must call it together.
  template <class Interact>
  __device__ __forceinline__ void interact_all(const NeighbourQuery& query, unsigned lanes, const Interact& interact) {
    constexpr uint32_t kPitch = kWalkBlock * sizeof(uint16_t);
    __shared__ uint16_t lists[kCapacity * kWalkBlock];  // The lists hold addresses.
    // Two warps share each word, so that no two threads of one warp share a bank.
    const uint32_t first = threadIdx.x % 32 * 2 + threadIdx.x / 32 % 2 + threadIdx.x / 64 * 64;
    const uint32_t list = address_of(lists + first);
    uint32_t top = list;
    uint32_t at = packed_[0] & 0xFFFF;
#pragma unroll 1
    for (int row = 0;;) {
      const uint32_t end = packed_[0] >> 16;
      const uint32_t stop = min(end, at + (kCapacity - (top - list) / kPitch) * kBodySize);
#pragma unroll 1
      for (; at < stop; at += kStride * kBodySize) {
        bool in_range[kStride];
#pragma unroll
        for (uint32_t i = 0; i < kStride; ++i) in_range[i] = query.to(at + i * kBodySize).in_range;
#pragma unroll
        for (uint32_t i = 0; i < kStride; ++i) {
          if (!in_range[i] || (i > 0 && at + i * kBodySize >= stop)) continue;
          shared_at<uint16_t>(top) = static_cast<uint16_t>(at + i * kBodySize);
          top += kPitch;
        }
      }
      at = stop;
      const bool full = __any_sync(lanes, at < end) != 0;
      if (!full && ++row < kRows) {
#pragma unroll
        for (int i = 1; i < kRows; ++i) packed_[i - 1] = packed_[i];
        at = packed_[0] & 0xFFFF;
        continue;
      }
#pragma unroll 1
      while (top != list) {
        top -= kPitch;
        const Body other = shared_at<Body>(shared_at<uint16_t>(top));
        Offset<float> to = query.to(other);
        to.in_range = true;
        interact(to, other);
      }
      if (!full) return;
    }
  }

 private:
  /// A list holds this many neighbours. A thread with more takes them in several turns.
  static constexpr int kCapacity = 40;
  /// This many candidates are tested side by side.
  static constexpr uint32_t kStride = 2;

  uint32_t packed_[kRows]{};  ///< Each word holds both ends of a stretch.
};

/// This loop suits a light law, for which a list would not pay. It trims the ends of the stretches, where most who are
/// out of range lie, and takes the rest in one loop. The law must give nothing at distance zero, since a thread may be
/// given its own person.
class TrimmedLoop {
 public:
  static constexpr bool kStartsOnTile = true;

  __device__ __forceinline__ void start(const Stretch* stretches, const NeighbourQuery& query) {
    __shared__ uint2 stacks[(kStride + kRows + 1) * kWalkBlock];
    top_ = address_of(stacks + threadIdx.x) - kPitch;
    const Stretch own{query.address, query.address + kBodySize};
    for (int i = 0; i < kStride; ++i) push(own);  // These end the loop, and fill its last turn.
#pragma unroll
    for (int row = 0; row < kRows; ++row) {
      const Stretch rest = trimmed(stretches[row], query, row == 0 || row == kRows - 1 ? kOverreach : 1);
      if (row == kRowsInRange) {
        push({rest.begin, own.begin});
        push({own.end, rest.end});
      } else {
        push(rest);
      }
    }
  }

  template <class Interact>
  __device__ __forceinline__ void interact_all(const NeighbourQuery& query, unsigned /*lanes*/,
                                               const Interact& interact) {
    Stretch rest = pop();
#pragma unroll 1
    while (rest.begin != query.address) {
      Body others[kStride];
#pragma unroll
      for (Body& other : others) {
        other = shared_at<Body>(rest.begin);
        rest.begin += kBodySize;
        if (rest.begin == rest.end) rest = pop();
      }
#pragma unroll
      for (const Body& other : others) {
        Offset<float> to = query.to(other);
        to.in_range = to.square < query.range;
        interact(to, other);
      }
    }
  }

 private:
  /// The law is applied to this many candidates side by side.
  static constexpr int kStride = 2;
  static constexpr uint32_t kPitch = kWalkBlock * sizeof(uint2);

  __device__ __forceinline__ static Stretch trimmed(Stretch whole, const NeighbourQuery& query, uint32_t most) {
    Stretch rest = whole;
    bool first_out = true;
    bool last_out = true;
#pragma unroll
    for (uint32_t i = 0; i < most; ++i) {
      first_out &= query.to(whole.begin + i * kBodySize).square >= query.range;
      last_out &= query.to(whole.end - (i + 1) * kBodySize).square >= query.range;
      if (first_out) rest.begin += kBodySize;
      if (last_out) rest.end -= kBodySize;
    }
    return rest;
  }

  __device__ __forceinline__ void push(Stretch stretch) {
    if (stretch.begin >= stretch.end) return;
    top_ += kPitch;
    shared_at<uint2>(top_) = {stretch.begin, stretch.end};
  }
  __device__ __forceinline__ Stretch pop() {
    const uint2 ends = shared_at<uint2>(top_);
    top_ -= kPitch;
    return {ends.x, ends.y};
  }

  uint32_t top_ = 0;  ///< It is the address of the last stretch on this thread's stack.
};

// NOLINTEND(modernize-avoid-c-arrays)

}  // namespace crowdsim::cuda
