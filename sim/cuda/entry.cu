// Few people enter in any one step, so one block does it and its barriers separate the phases.
#include "sim/cuda/kernels.h"

namespace crowdsim::cuda {
namespace {

constexpr int kEntryBlock = 512;

__global__ void __launch_bounds__(kEntryBlock) entry_kernel(DeviceCrowd crowd, EntryView entry) {
  Counters* counters = crowd.counters;
  const uint32_t first = counters->first_waiting + threadIdx.x;
  const uint32_t due = entry.due_by(counters->step);
  for (uint32_t i = first; i < due; i += kEntryBlock) entry.apply(i, sorted(crowd));
  __syncthreads();
  if (threadIdx.x == 0) counters->first_waiting = due;
  for (uint32_t i = first; i < due; i += kEntryBlock) {
    const uint32_t slot = entry.admit(i, counters);
    if (slot != kNone) store(crowd, slot, entry.entrants[i].body, entry.entrants[i].mind);
  }
  __syncthreads();
  for (uint32_t i = first; i < due; i += kEntryBlock) {
    entry.withdraw(i);
    if (entry.entry_steps[i] == 0) atomicMin(&counters->first_waiting, i);
  }
}

}  // namespace

void admit(const DeviceCrowd& crowd, const EntryView& entry, cudaStream_t stream) {
  entry_kernel<<<1, kEntryBlock, 0, stream>>>(crowd, entry);
  check(cudaGetLastError(), "entry_kernel");
}

}  // namespace crowdsim::cuda
