// People who enter, and those whom a caller removes.
#include "sim/cuda/stages.h"

namespace crowdsim::cuda {
namespace {

/// Few people enter in any one step, so one block does it and its barriers separate the phases.
constexpr int kEntryBlock = 512;

__global__ void __launch_bounds__(kEntryBlock) entry_kernel(DeviceCrowd crowd, EntryView entry) {
  admit_all(crowd, entry, kEntryBlock);
}

__global__ void dismiss_kernel(DeviceCrowd crowd, StepView view, Dismissal dismissal) {
  const uint32_t slot = thread_index();
  if (slot < crowd.counters->slots) dismissal.apply(view, crowd.counters->step, crowd.bodies[slot], crowd.minds[slot]);
}

}  // namespace

void dismiss(const DeviceCrowd& crowd, const StepView& view, const Dismissal& dismissal, cudaStream_t stream) {
  dismiss_kernel<<<crowd.blocks(), kBlock, 0, stream>>>(crowd, view, dismissal);
  check(cudaGetLastError(), "dismiss_kernel");
}

void admit(const DeviceCrowd& crowd, const EntryView& entry, cudaStream_t stream) {
  entry_kernel<<<1, kEntryBlock, 0, stream>>>(crowd, entry);
  check(cudaGetLastError(), "entry_kernel");
}

}  // namespace crowdsim::cuda
