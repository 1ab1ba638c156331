// The GPU's traversal. A block takes consecutive sorted people, one per thread. All their candidates are five
// runs of the sorted array, one per row, which the block stages in shared memory as its tile. Each thread tests the
// stretch of each row that its circle touches, lists those in range, and then meets them. A warp so runs the law as
// often as its busiest thread has neighbours, and not once for each candidate of each row's longest stretch.
// For a light law the list would cost more than it saves.
// A block whose tile would overflow reads global memory instead.
#include <cuda_pipeline.h>

#include "sim/cuda/walk.h"

namespace crowdsim::cuda {
namespace {

/// Threads in a block. Small blocks wait less for their slowest warp.
constexpr int kTeam = 128;
/// An even crowd needs five runs of that length and their ends, about 720.
constexpr int kTileCapacity = 832;
constexpr int kRows = 2 * kRowsInRange + 1;
/// A thread with more neighbours meets them in several turns.
constexpr int kListCapacity = 40;
constexpr uint32_t kBodySize = sizeof(Body);
/// Candidates that are tested side by side.
constexpr uint32_t kStride = 2;

template <class L>
constexpr bool kLight = std::is_same_v<L, Classic>;

// NOLINTBEGIN(modernize-avoid-c-arrays): std::array's members are host functions

// The inner loops keep addresses in the shared window, which spares them all arithmetic on indices.
__device__ uint32_t address_of(const void* shared) { return static_cast<uint32_t>(__cvta_generic_to_shared(shared)); }
template <class T>
__device__ T& shared_at(uint32_t address) {
  return *static_cast<T*>(__cvta_shared_to_generic(address));
}

/// Starts copying the block's candidates. `shifts` then maps an index in the sorted crowd to one in the tile, by row.
/// Returns false, for the whole block, if they do not fit.
__device__ __forceinline__ bool stage(const SortedCrowd& crowd, int32_t first, Body* tile, int32_t* shifts) {
  // Even lanes find where a row's run begins, and odd ones where it ends.
  const auto lane = static_cast<int32_t>(threadIdx.x % 32);
  const bool ends = lane % 2 != 0;
  const int32_t cell = crowd.grid.cell(crowd.bodies[ends ? min(first + kTeam, crowd.count) - 1 : first]);
  const int32_t bound = crowd.start(cell + (min(lane / 2, kRows - 1) - kRowsInRange) * crowd.grid.width +
                                    (ends ? crowd.grid.reach_x + 1 : -crowd.grid.reach_x));
  Run runs[kRows];
  int32_t size = 0;
#pragma unroll
  for (int row = 0; row < kRows; ++row) {
    runs[row] = {__shfl_sync(kWholeWarp, bound, 2 * row), __shfl_sync(kWholeWarp, bound, 2 * row + 1)};
    shifts[row] = size - runs[row].begin;
    size += runs[row].end - runs[row].begin;
  }
  if (size > kTileCapacity || address_of(tile + kTileCapacity) > UINT16_MAX) return false;
#pragma unroll
  for (int row = 0; row < kRows; ++row) {
#pragma unroll 1
    for (int32_t i = runs[row].begin + static_cast<int32_t>(threadIdx.x); i < runs[row].end; i += kTeam) {
      __pipeline_memcpy_async(tile + i + shifts[row], crowd.bodies + crowd.index(i), sizeof(Body));
    }
  }
  __pipeline_commit();
  return true;
}

/// `stretches` holds each row's first and last address in its halves. All of `lanes` call it together.
template <class Meet>
__device__ __forceinline__ void meet_listed(uint32_t* stretches, Point p, float range, unsigned lanes,
                                            const Meet& meet) {
  constexpr uint32_t kPitch = kTeam * sizeof(uint16_t);
  __shared__ uint16_t lists[kListCapacity * kTeam];  // of addresses
  // Two warps share words, so that no two threads of one share a bank.
  const uint32_t first = threadIdx.x % 32 * 2 + threadIdx.x / 32 % 2 + threadIdx.x / 64 * 64;
  const uint32_t list = address_of(lists + first);
  uint32_t top = list;
  uint32_t at = stretches[0] & 0xFFFF;
#pragma unroll 1
  for (int row = 0;;) {
    const uint32_t end = stretches[0] >> 16;
    const uint32_t stop = min(end, at + (kListCapacity - (top - list) / kPitch) * kBodySize);
#pragma unroll 1
    for (; at < stop; at += kStride * kBodySize) {
      bool in_range[kStride];
#pragma unroll
      for (uint32_t i = 0; i < kStride; ++i)
        in_range[i] = offset_to(shared_at<Body>(at + i * kBodySize), p.x, p.y, range).in_range;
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
      for (int i = 1; i < kRows; ++i) stretches[i - 1] = stretches[i];
      at = stretches[0] & 0xFFFF;
      continue;
    }
#pragma unroll 1
    while (top != list) {
      top -= kPitch;
      const Body other = shared_at<Body>(shared_at<uint16_t>(top));
      Offset<float> to = offset_to(other, p.x, p.y, range);
      to.in_range = true;
      meet(to, other);
    }
    if (!full) return;
  }
}

/// Whoever has many candidates in one row has few in the opposite one, so a warp waits less if one loop takes both.
template <class Meet>
__device__ __forceinline__ void meet_all(const uint32_t* stretches, Point p, float range, const Meet& meet) {
#pragma unroll
  for (int row = 0; row <= kRowsInRange; ++row) {
    const uint32_t first = stretches[row];
    const uint32_t last = stretches[kRows - 1 - row];
    const auto onward = [&](uint32_t at) { return row < kRowsInRange && at == first >> 16 ? last & 0xFFFF : at; };
#pragma unroll 1
    for (uint32_t at = onward(first & 0xFFFF); at < last >> 16; at = onward(at + kBodySize)) {
      const Body other = shared_at<Body>(at);
      meet(offset_to(other, p.x, p.y, range), other);
    }
  }
}

/// A plan without stairs has a kernel of its own, which spends no register on them. Six blocks on a
/// multiprocessor hide more latency than their few spills cost; a light law fits seven.
template <bool kStairs, class L>
__global__ void __launch_bounds__(kTeam, kLight<L> && !kStairs ? 7 : 6)
    walk_kernel(DeviceCrowd device, StepView view, L law) {
  __shared__ Body tile[kTileCapacity + kStride];  // the last few may be read, and are never used
  const uint32_t index = blockIdx.x * kTeam + threadIdx.x;
  const SortedCrowd crowd = sorted(device);
  if (index == 0) device.counters->slots = crowd.count;
  const auto first = static_cast<int32_t>(blockIdx.x * kTeam);
  if (first >= crowd.count) return;
  // Spare threads of the last block follow its last person as far as the barrier.
  const int32_t slot = min(static_cast<int32_t>(index), crowd.count - 1);
  const Body body = crowd.bodies[slot];
  const Mind mind = device.sorted_minds[slot];

  const Spot spot(crowd.grid, body);
  Run runs[kRows];
#pragma unroll
  for (int row = 0; row < kRows; ++row) runs[row] = spot.candidates(crowd, row - kRowsInRange);
  int32_t shifts[kRows] = {};
  const bool tiled = stage(crowd, first, tile, shifts);
  uint32_t stretches[kRows];
#pragma unroll
  for (int row = 0; row < kRows; ++row) {
    const uint32_t shift = address_of(tile) + static_cast<uint32_t>(shifts[row]) * kBodySize;
    stretches[row] =
        shift * 0x10001 +
        (static_cast<uint32_t>(runs[row].begin) + (static_cast<uint32_t>(runs[row].end) << 16)) * kBodySize;
  }
  const Walker walker = sense(view, body, mind, device.counters->step);  // while the copies are under way
  if (tiled) {
    __pipeline_wait_prior(0);
    __syncthreads();
  }
  const unsigned lanes = __ballot_sync(kWholeWarp, slot == static_cast<int32_t>(index));
  if (slot != static_cast<int32_t>(index)) return;

  walk_one<kStairs>(device, crowd, view, law, slot, body, mind, walker, [&](const auto& meet) {
    if (!tiled) return false;
    if constexpr (kLight<L>) {
      meet_all(stretches, position_of(body), range_square(law), meet);
    } else {
      meet_listed(stretches, position_of(body), range_square(law), lanes, meet);
    }
    return true;
  });
}

// NOLINTEND(modernize-avoid-c-arrays)

}  // namespace

void walk(const DeviceCrowd& crowd, const StepView& view, const Law& law, cudaStream_t stream) {
  std::visit(
      [&]<class L>(const L& one) {
        const auto kernel = view.joins.listed == nullptr ? walk_kernel<false, L> : walk_kernel<true, L>;
        kernel<<<crowd.capacity / kTeam + 1, kTeam, 0, stream>>>(crowd, view, one);
      },
      law);
  check(cudaGetLastError(), "walk_kernel");
}

}  // namespace crowdsim::cuda
