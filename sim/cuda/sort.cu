// This is the counting sort by cell. The atomics decide the order within a cell, and no result depends on it.
#include <cub/device/device_scan.cuh>

#include "sim/cuda/stage_parts.h"

namespace crowdsim::cuda {
namespace {

__global__ void count_kernel(DeviceCrowd crowd) {
  const uint32_t slot = thread_index();
  if (slot < crowd.counters->slots) count_in(crowd, slot, crowd.bodies[slot]);
}

/// It goes through the slots backwards, so it starts on what the walk left in the cache, and leaves there what the walk
/// starts on.
__global__ void scatter_kernel(DeviceCrowd crowd) {
  const uint32_t slot = (gridDim.x - 1 - blockIdx.x) * kBlock + threadIdx.x;
  if (slot < crowd.counters->slots) scatter_one(crowd, slot);
}

}  // namespace

cudaError_t probe_kernels() {
  cudaFuncAttributes attributes{};
  return cudaFuncGetAttributes(&attributes, count_kernel);
}

size_t scan_bytes_for(const NeighbourGrid& grid) {
  size_t bytes = 0;
  uint32_t* none = nullptr;
  CROWDSIM_CUDA(cub::DeviceScan::ExclusiveSum(nullptr, bytes, none, none, grid.cells + 1));
  return bytes;
}

void count_cells(const DeviceCrowd& crowd, cudaStream_t stream) {
  CROWDSIM_CUDA(cudaMemsetAsync(crowd.counts, 0, crowd.grid.cells * sizeof(uint32_t), stream));
  count_kernel<<<crowd.blocks(), kBlock, 0, stream>>>(crowd);
  check(cudaGetLastError(), "count_kernel");
}

void scan_cells(const DeviceCrowd& crowd, cudaStream_t stream) {
  size_t bytes = crowd.scan_bytes;
  CROWDSIM_CUDA(
      cub::DeviceScan::ExclusiveSum(crowd.scan_space, bytes, crowd.counts, crowd.starts, crowd.grid.cells + 1, stream));
}

void scatter(const DeviceCrowd& crowd, cudaStream_t stream) {
  scatter_kernel<<<crowd.blocks(), kBlock, 0, stream>>>(crowd);
  check(cudaGetLastError(), "scatter_kernel");
}

}  // namespace crowdsim::cuda
