// This is the GPU's walk. A block takes consecutive sorted people, one per thread. All their candidates lie in five
// ranges of the sorted array, one per row, which the block copies to shared memory as its tile. Each thread then goes
// through the stretch of each row that its circle touches. A block whose tile would overflow reads global memory.
#include <cuda_pipeline.h>

#include "sim/cuda/neighbour_loops.h"
#include "sim/cuda/walk.h"

namespace crowdsim::cuda {
namespace {

/// An even crowd needs about 720 bodies: five ranges of the block's length, and their ends.
constexpr int kTileCapacity = 832;

template <class L>
constexpr bool kLight = std::is_same_v<L, Classic>;

// NOLINTBEGIN(modernize-avoid-c-arrays): std::array's members are host functions

/// Starts copying the block's candidates. `shifts` then maps an index in the sorted crowd to one in the tile, by row.
/// It returns false, for the whole block, if they do not fit.
__device__ __forceinline__ bool stage(const SortedCrowd& crowd, int32_t first, Body* tile, int32_t* shifts) {
  // Even lanes find where a row's run begins, and odd ones where it ends.
  const auto lane = static_cast<int32_t>(threadIdx.x % 32);
  const bool ends = lane % 2 != 0;
  const int32_t cell = crowd.grid.cell(crowd.bodies[ends ? min(first + kWalkBlock, crowd.count) - 1 : first]);
  const int32_t bound = crowd.start(cell + (min(lane / 2, kRows - 1) - kRowsInRange) * crowd.grid.width +
                                    (ends ? kColumnsInRange + 1 : -kColumnsInRange));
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
    for (int32_t i = runs[row].begin + static_cast<int32_t>(threadIdx.x); i < runs[row].end; i += kWalkBlock) {
      __pipeline_memcpy_async(tile + i + shifts[row], crowd.bodies + crowd.index(i), sizeof(Body));
    }
  }
  __pipeline_commit();
  return true;
}

__device__ __forceinline__ void await_tile() {
  __pipeline_wait_prior(0);
  __syncthreads();
}

/// A plan without stairs has a kernel of its own, which spends no register on them. Six blocks on a multiprocessor hide
/// more latency than their few spills cost, and a light law fits seven.
template <bool kStairs, class L>
__global__ void __launch_bounds__(kWalkBlock, kLight<L> && !kStairs ? 7 : 6)
    walk_kernel(DeviceCrowd device, StepView view, L law) {
  using Traversal = std::conditional_t<kLight<L>, TrimmedLoop, CompactedLoop>;
  __shared__ Body padded_tile[kTileCapacity + 2 * kOverreach];
  Body* tile = padded_tile + kOverreach;
  const uint32_t index = blockIdx.x * kWalkBlock + threadIdx.x;
  const SortedCrowd crowd = sorted(device);
  if (index == 0) device.counters->slots = crowd.count;
  const auto first = static_cast<int32_t>(blockIdx.x * kWalkBlock);
  if (first >= crowd.count) return;
  // Spare threads of the last block follow its last person as far as the barrier.
  const int32_t slot = min(static_cast<int32_t>(index), crowd.count - 1);
  const Body body = crowd.bodies[slot];
  const Mind mind = device.sorted_minds[slot];

  const CellPosition in_cell(crowd.grid, body);
  Run runs[kRows];
#pragma unroll
  for (int row = 0; row < kRows; ++row) runs[row] = in_cell.candidates(crowd, row - kRowsInRange);
  int32_t shifts[kRows] = {};
  const bool tiled = stage(crowd, first, tile, shifts);
  const auto address = [&](int row, int32_t person) {
    return address_of(tile) + static_cast<uint32_t>(shifts[row] + person) * kBodySize;
  };
  Stretch stretches[kRows];
#pragma unroll
  for (int row = 0; row < kRows; ++row) stretches[row] = {address(row, runs[row].begin), address(row, runs[row].end)};
  const NeighbourQuery query{position_of(body), range_square(law), address(kRowsInRange, slot)};
  Traversal traversal;
  if (tiled && Traversal::kStartsOnTile) await_tile();
  if (tiled) traversal.start(stretches, query);
  const AgentInput agent = sense(view, body, mind, device.counters->step);
  if (tiled && !Traversal::kStartsOnTile) await_tile();
  const unsigned lanes = __ballot_sync(kWholeWarp, slot == static_cast<int32_t>(index));
  if (slot != static_cast<int32_t>(index)) return;

  walk_one<kStairs>(device, crowd, view, law, slot, body, mind, agent, [&](const auto& interact) {
    if (tiled) traversal.interact_all(query, lanes, interact);
    return tiled;
  });
}

// NOLINTEND(modernize-avoid-c-arrays)

}  // namespace

void walk(const DeviceCrowd& crowd, const StepView& view, const MovementModel& law, cudaStream_t stream) {
  std::visit(
      [&]<class L>(const L& one) {
        const auto kernel = view.floor_links.listed == nullptr ? walk_kernel<false, L> : walk_kernel<true, L>;
        kernel<<<crowd.capacity / kWalkBlock + 1, kWalkBlock, 0, stream>>>(crowd, view, one);
      },
      law);
  check(cudaGetLastError(), "walk_kernel");
}

}  // namespace crowdsim::cuda
