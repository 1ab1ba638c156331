// The GPU's traversal. A block takes 256 consecutive sorted people, one per thread. All their candidates are five
// runs of the sorted array, one per row, which the block stages in shared memory as its tile. Each thread tests the
// stretch of each row that its circle touches, lists those in range, and then meets them. A warp so runs the law as
// often as its busiest thread has neighbours, and not once for each candidate of each row's longest stretch.
// A block whose tile would overflow reads global memory instead.
#include <cuda_pipeline.h>

#include "sim/cuda/walk.h"

namespace crowdsim::cuda {
namespace {

constexpr int kRows = 2 * kRowsInRange + 1;
/// An even crowd needs five runs of 256 and their ends, about 1,350.
constexpr int kTileCapacity = 1600;
/// A thread with more neighbours meets them in several turns.
constexpr int kListCapacity = 40;
constexpr unsigned kWarp = 0xFFFFFFFF;

// NOLINTBEGIN(modernize-avoid-c-arrays): std::array's members are host functions

/// The inner loops keep addresses in the shared window, which spares them all arithmetic on indices.
struct Tile {
  /// In bytes, from one entry of a thread's list to the next.
  static constexpr uint32_t kPitch = kBlock * sizeof(uint16_t);

  Body bodies[kTileCapacity];
  uint16_t lists[kListCapacity * kBlock];  ///< Of the addresses of bodies.

  __device__ static uint32_t address_of(const void* part) {
    return static_cast<uint32_t>(__cvta_generic_to_shared(part));
  }
  template <class T>
  __device__ static T& at(uint32_t address) {
    return *static_cast<T*>(__cvta_shared_to_generic(address));
  }
  /// Two warps share words, so that no two threads of one share a bank.
  [[nodiscard]] __device__ uint32_t own_list() const {
    return address_of(lists + threadIdx.x % 32 * 2 + threadIdx.x / 32 % 2 + threadIdx.x / 64 * 64);
  }
};

/// Starts copying the block's candidates. `shifts` then maps an index in the sorted crowd to one in the tile, by row.
/// Returns false, for the whole block, if they do not fit.
__device__ __forceinline__ bool stage(const SortedCrowd& crowd, int32_t first, Tile& tile, int32_t* shifts) {
  // Even lanes find where a row's run begins, and odd ones where it ends.
  const auto lane = static_cast<int32_t>(threadIdx.x % 32);
  const bool ends = lane % 2 != 0;
  const int32_t cell = crowd.grid.cell(crowd.bodies[ends ? min(first + kBlock, crowd.count) - 1 : first]);
  const int32_t bound = crowd.start(cell + (min(lane / 2, kRows - 1) - kRowsInRange) * crowd.grid.width +
                                    (ends ? crowd.grid.reach_x + 1 : -crowd.grid.reach_x));
  Run runs[kRows];
  int32_t size = 0;
#pragma unroll
  for (int row = 0; row < kRows; ++row) {
    runs[row] = {__shfl_sync(kWarp, bound, 2 * row), __shfl_sync(kWarp, bound, 2 * row + 1)};
    shifts[row] = size - runs[row].begin;
    size += runs[row].end - runs[row].begin;
  }
  if (size > kTileCapacity || Tile::address_of(tile.lists) > UINT16_MAX) return false;
#pragma unroll
  for (int row = 0; row < kRows; ++row) {
#pragma unroll 1
    for (int32_t i = runs[row].begin + static_cast<int32_t>(threadIdx.x); i < runs[row].end; i += kBlock) {
      __pipeline_memcpy_async(tile.bodies + i + shifts[row], crowd.bodies + crowd.index(i), sizeof(Body));
    }
  }
  __pipeline_commit();
  return true;
}

/// `stretches` holds each row's first and last address in its halves. All of `lanes` call it together.
template <class Meet>
__device__ __forceinline__ void meet_in_tile(const Tile& tile, uint32_t* stretches, Point p, float range,
                                             unsigned lanes, const Meet& meet) {
  constexpr uint32_t kSize = sizeof(Body);
  const uint32_t list = tile.own_list();
  uint32_t top = list;
  uint32_t at = stretches[0] & 0xFFFF;
#pragma unroll 1
  for (int row = 0;;) {
    const uint32_t end = stretches[0] >> 16;
    const uint32_t stop = min(end, at + (kListCapacity - (top - list) / Tile::kPitch) * kSize);
#pragma unroll 1
    for (; at < stop; at += kSize) {
      if (!offset_to(Tile::at<Body>(at), p.x, p.y, range).in_range) continue;
      Tile::at<uint16_t>(top) = static_cast<uint16_t>(at);
      top += Tile::kPitch;
    }
    const bool full = __any_sync(lanes, at < end) != 0;
    if (!full && ++row < kRows) {
#pragma unroll
      for (int i = 1; i < kRows; ++i) stretches[i - 1] = stretches[i];
      at = stretches[0] & 0xFFFF;
      continue;
    }
#pragma unroll 1
    while (top != list) {
      top -= Tile::kPitch;
      const Body other = Tile::at<Body>(Tile::at<uint16_t>(top));
      Offset<float> to = offset_to(other, p.x, p.y, range);
      to.in_range = true;
      meet(to, other);
    }
    if (!full) return;
  }
}

/// A plan without stairs has a kernel of its own, which spends no register on them. Three blocks on a
/// multiprocessor hide more latency than their few spills cost; the plain law fits four.
template <bool kStairs, class L>
__global__ void __launch_bounds__(kBlock, std::is_same_v<L, Classic> && !kStairs ? 4 : 3)
    walk_kernel(DeviceCrowd device, StepView view, L law) {
  __shared__ Tile tile;
  const SortedCrowd crowd = sorted(device);
  if (thread_index() == 0) device.counters->slots = crowd.count;
  const auto first = static_cast<int32_t>(blockIdx.x * kBlock);
  if (first >= crowd.count) return;
  // Spare threads of the last block follow its last person as far as the barrier.
  const int32_t slot = min(static_cast<int32_t>(thread_index()), crowd.count - 1);
  const Body body = crowd.bodies[slot];
  const Mind mind = device.sorted_minds[slot];

  int32_t shifts[kRows] = {};
  const bool tiled = stage(crowd, first, tile, shifts);
  uint32_t stretches[kRows];
  const Spot spot(crowd.grid, body);
#pragma unroll
  for (int row = 0; row < kRows; ++row) {
    const Run run = spot.candidates(crowd, row - kRowsInRange);
    stretches[row] = Tile::address_of(tile.bodies) * 0x10001 + (static_cast<uint32_t>(run.begin + shifts[row]) +
                                                                (static_cast<uint32_t>(run.end + shifts[row]) << 16)) *
                                                                   uint32_t{sizeof(Body)};
  }
  const Walker walker = sense(view, body, mind, device.counters->step);  // while the copies are under way
  if (tiled) {
    __pipeline_wait_prior(0);
    __syncthreads();
  }
  const unsigned lanes = __ballot_sync(kWarp, slot == static_cast<int32_t>(thread_index()));
  if (slot != static_cast<int32_t>(thread_index())) return;

  walk_one<kStairs>(device, crowd, view, law, slot, body, mind, walker, [&](const auto& meet) {
    if (tiled) meet_in_tile(tile, stretches, position_of(body), range_square(law), lanes, meet);
    return tiled;
  });
}

// NOLINTEND(modernize-avoid-c-arrays)

}  // namespace

void walk(const DeviceCrowd& crowd, const StepView& view, const Law& law, cudaStream_t stream) {
  std::visit(
      [&]<class L>(const L& one) {
        const auto kernel = view.joins.listed == nullptr ? walk_kernel<false, L> : walk_kernel<true, L>;
        kernel<<<crowd.blocks(), kBlock, 0, stream>>>(crowd, view, one);
      },
      law);
  check(cudaGetLastError(), "walk_kernel");
}

}  // namespace crowdsim::cuda
