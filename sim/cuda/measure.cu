#include "sim/cuda/stage_parts.h"

namespace crowdsim::cuda {
namespace {

__global__ void measure_kernel(DeviceCrowd crowd, MeasureView measure_view) {
  const uint32_t slot = thread_index();
  if (slot < crowd.counters->slots) measure_one(crowd, measure_view, slot);
}

__global__ void interval_kernel(const StepCounters* counters, MeasureView measure_view) {
  if (counters->step % measure_view.interval != 0) return;
  for (uint32_t cell = thread_index(); cell < measure_view.map_cells; cell += gridDim.x * kBlock)
    measure_view.end_interval(cell, counters->step);
}

}  // namespace

void measure(const DeviceCrowd& crowd, const MeasureView& measure_view, cudaStream_t stream) {
  measure_kernel<<<crowd.blocks(), kBlock, 0, stream>>>(crowd, measure_view);
  check(cudaGetLastError(), "measure_kernel");
  if (measure_view.map_cells == 0) return;
  interval_kernel<<<minimum(measure_view.map_cells / kBlock + 1, kMostBlocks), kBlock, 0, stream>>>(crowd.counters,
                                                                                                    measure_view);
  check(cudaGetLastError(), "interval_kernel");
}

}  // namespace crowdsim::cuda
