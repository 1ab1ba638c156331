// The counting sort by cell. The order within a cell is whatever the atomics gave; no result depends on it.
#include <cub/device/device_scan.cuh>

#include "sim/cuda/kernels.h"

namespace crowdsim::cuda {
namespace {

__global__ void count_kernel(DeviceCrowd crowd) {
  const uint32_t slot = thread_index();
  if (slot < crowd.counters->slots) store(crowd, slot, crowd.bodies[slot], crowd.minds[slot]);
}

__global__ void scatter_kernel(DeviceCrowd crowd, uint32_t entrants) {
  const uint32_t slot = thread_index();
  if (slot < crowd.counters->slots) {
    const Body body = crowd.bodies[slot];
    const Mind mind = crowd.minds[slot];
    const uint32_t rank = crowd.ranks[slot];
    if (!is_gone(body)) {
      const int32_t cell = crowd.grid.cell(body);
      const uint32_t target = crowd.starts[cell] + rank;
      crowd.sorted_bodies[target] = body;
      crowd.sorted_minds[target] = mind;
      if (rank == 0) crowd.counts[cell] = 0;  // the scan has read it
    }
  }
  if (slot == 0 && (sorted(crowd).count > 0 || crowd.counters->entered < entrants)) ++crowd.counters->step;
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
  count_kernel<<<crowd.blocks(), kBlock, 0, stream>>>(crowd);
  check(cudaGetLastError(), "count_kernel");
}

void scan_cells(const DeviceCrowd& crowd, cudaStream_t stream) {
  size_t bytes = crowd.scan_bytes;
  CROWDSIM_CUDA(
      cub::DeviceScan::ExclusiveSum(crowd.scan_space, bytes, crowd.counts, crowd.starts, crowd.grid.cells + 1, stream));
}

void scatter(const DeviceCrowd& crowd, uint32_t entrants, cudaStream_t stream) {
  scatter_kernel<<<crowd.blocks(), kBlock, 0, stream>>>(crowd, entrants);
  check(cudaGetLastError(), "scatter_kernel");
}

}  // namespace crowdsim::cuda
