// The GPU's traversal. A block takes 256 consecutive sorted people, one per thread. All their candidates are five
// runs of the sorted array, one per row, which the block stages in shared memory as its tile. Each thread then reads
// only the stretch of each row that its circle touches. A block whose tile would overflow reads global memory instead.
#include <cuda_pipeline.h>

#include "sim/cuda/walk.h"

namespace crowdsim::cuda {
namespace {

constexpr int kRows = 2 * kRowsInRange + 1;
/// An even crowd needs five runs of 256 and their ends, about 1,350.
constexpr int kTileCapacity = 1600;

// NOLINTBEGIN(modernize-avoid-c-arrays): std::array's members are host functions

/// Starts copying the block's candidates. `shifts` then maps an index in the sorted crowd to one in the tile, by row.
/// Returns false, for the whole block, if they do not fit.
__device__ __forceinline__ bool stage(const SortedCrowd& crowd, int32_t first, Body* tile, int32_t* shifts) {
  const int32_t low = crowd.grid.cell(crowd.bodies[first]);
  const int32_t high = crowd.grid.cell(crowd.bodies[min(first + kBlock, crowd.count) - 1]);
  Run runs[kRows];
  int32_t size = 0;
#pragma unroll
  for (int row = 0; row < kRows; ++row) {
    runs[row] = crowd.run_beside(low, high, row - kRowsInRange);
    shifts[row] = size - runs[row].begin;
    size += runs[row].end - runs[row].begin;
  }
  if (size > kTileCapacity) return false;
#pragma unroll
  for (int row = 0; row < kRows; ++row) {
#pragma unroll 1
    for (int32_t i = runs[row].begin + static_cast<int32_t>(threadIdx.x); i < runs[row].end; i += kBlock) {
      __pipeline_memcpy_async(tile + i + shifts[row], crowd.bodies + crowd.index(i), sizeof(Body));
    }
  }
  __pipeline_commit();
  return true;
}

/// A plan without stairs has a kernel of its own, which spends no register on them. Three blocks on a
/// multiprocessor hide more latency than their few spills cost; the plain law fits four.
template <bool kStairs, class L>
__global__ void __launch_bounds__(kBlock, std::is_same_v<L, Classic> && !kStairs ? 4 : 3)
    walk_kernel(DeviceCrowd device, StepView view, L law) {
  __shared__ Body tile[kTileCapacity];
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
  const Walker walker = sense(view, body, mind, device.counters->step);  // while the copies are under way
  if (tiled) {
    __pipeline_wait_prior(0);
    __syncthreads();
  }
  if (slot != static_cast<int32_t>(thread_index())) return;

  walk_one<kStairs>(device, crowd, view, law, slot, body, mind, walker, [&](const auto& meet) {
    if (!tiled) return false;
    const Spot spot(crowd.grid, body);
#pragma unroll
    for (int row = 0; row < kRows; ++row) {
      const Run run = spot.candidates(crowd, row - kRowsInRange);
#pragma unroll 1
      for (const Body *other = tile + run.begin + shifts[row], *end = tile + run.end + shifts[row]; other < end;
           ++other)
        meet(*other);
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
        kernel<<<crowd.blocks(), kBlock, 0, stream>>>(crowd, view, one);
      },
      law);
  check(cudaGetLastError(), "walk_kernel");
}

}  // namespace crowdsim::cuda
