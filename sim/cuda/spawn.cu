// People who enter, and those whom a caller removes.
#include "sim/cuda/stages.h"

namespace crowdsim::cuda {
namespace {

/// Few people enter in any one step, so one block does it and its barriers separate the phases.
constexpr int kEntryBlock = 512;

__global__ void __launch_bounds__(kEntryBlock) entry_kernel(DeviceCrowd crowd, SpawnView entry) {
  admit_all(crowd, entry, kEntryBlock);
}

__global__ void remove_kernel(DeviceCrowd crowd, StepView view, RemovalView removal) {
  const uint32_t slot = thread_index();
  if (slot < crowd.counters->slots) removal.apply(view, crowd.counters->step, crowd.bodies[slot], crowd.minds[slot]);
}

}  // namespace

void remove_agents(const DeviceCrowd& crowd, const StepView& view, const RemovalView& removal, cudaStream_t stream) {
  remove_kernel<<<crowd.blocks(), kBlock, 0, stream>>>(crowd, view, removal);
  check(cudaGetLastError(), "dismiss_kernel");
}

void admit(const DeviceCrowd& crowd, const SpawnView& entry, cudaStream_t stream) {
  entry_kernel<<<1, kEntryBlock, 0, stream>>>(crowd, entry);
  check(cudaGetLastError(), "entry_kernel");
}

}  // namespace crowdsim::cuda
