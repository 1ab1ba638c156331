// These kernels spawn people, and remove those whom a caller names.
#include "sim/cuda/stage_parts.h"

namespace crowdsim::cuda {
namespace {

/// Few people enter in any one step, so one block does it and its barriers separate the phases.
constexpr int kSpawnBlock = 512;

__global__ void __launch_bounds__(kSpawnBlock) spawn_kernel(DeviceCrowd crowd, SpawnView spawn_view) {
  admit_all(crowd, spawn_view, kSpawnBlock);
}

__global__ void remove_kernel(DeviceCrowd crowd, StepView view, RemovalView removal) {
  const uint32_t slot = thread_index();
  if (slot < crowd.counters->slots) removal.apply(view, crowd.counters->step, crowd.bodies[slot], crowd.minds[slot]);
}

}  // namespace

void remove_agents(const DeviceCrowd& crowd, const StepView& view, const RemovalView& removal, cudaStream_t stream) {
  remove_kernel<<<crowd.blocks(), kBlock, 0, stream>>>(crowd, view, removal);
  check(cudaGetLastError(), "remove_kernel");
}

void admit(const DeviceCrowd& crowd, const SpawnView& spawn_view, cudaStream_t stream) {
  spawn_kernel<<<1, kSpawnBlock, 0, stream>>>(crowd, spawn_view);
  check(cudaGetLastError(), "spawn_kernel");
}

}  // namespace crowdsim::cuda
