#include "sim/cuda/stages.h"

namespace crowdsim::cuda {
namespace {

__global__ void measure_kernel(DeviceCrowd crowd, GaugeView gauges) {
  const uint32_t slot = thread_index();
  if (slot < crowd.counters->slots) measure_one(crowd, gauges, slot);
}

__global__ void interval_kernel(const Counters* counters, GaugeView gauges) {
  if (counters->step % gauges.interval != 0) return;
  for (uint32_t cell = thread_index(); cell < gauges.map_cells; cell += gridDim.x * kBlock) gauges.end_interval(cell);
}

}  // namespace

void measure(const DeviceCrowd& crowd, const GaugeView& gauges, cudaStream_t stream) {
  measure_kernel<<<crowd.blocks(), kBlock, 0, stream>>>(crowd, gauges);
  check(cudaGetLastError(), "measure_kernel");
  if (gauges.map_cells == 0) return;
  interval_kernel<<<lesser(gauges.map_cells / kBlock + 1, kFullCard), kBlock, 0, stream>>>(crowd.counters, gauges);
  check(cudaGetLastError(), "interval_kernel");
}

}  // namespace crowdsim::cuda
