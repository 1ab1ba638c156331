#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

#include "sim/cuda/kernels.h"

namespace crowdsim::cuda {
namespace {

namespace cg = cooperative_groups;

/// Runs between the walk and the entry, when a slot of the sorted crowd holds the same person before the step.
__global__ void measure_kernel(DeviceCrowd crowd, GaugeView gauges) {
  const uint32_t slot = thread_index();
  if (slot >= crowd.counters->slots) return;
  const Body body = crowd.bodies[slot];
  gauges.record(crowd.sorted_bodies[slot], body, crowd.minds[slot].id, crowd.counters->step);
  for (uint32_t area = 0; area < gauges.area_count; ++area) {
    const AreaSum own = gauges.share(area, body);
    // Partitioning by area keeps threads apart that have run ahead to another one.
    if (own.people == 0) continue;
    const cg::coalesced_group inside = cg::labeled_partition(cg::coalesced_threads(), area);
    const uint32_t speed = cg::reduce(inside, static_cast<uint32_t>(own.speed), cg::plus<uint32_t>());
    if (inside.thread_rank() != 0) continue;
    atomic_add(&gauges.sums[area].people, inside.size());
    atomic_add(&gauges.sums[area].speed, speed);
  }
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
