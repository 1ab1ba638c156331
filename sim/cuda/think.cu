// These kernels take the state machines' tick. They run at the end of a step, when each slot of the sorted crowd holds
// the same person before the move.
#include "sim/cuda/stage_parts.h"
#include "sim/step/queues.h"
#include "sim/step/think.h"

namespace crowdsim::cuda {
namespace {

/// Queues are few and each takes long, so small blocks spread them over the GPU.
constexpr int kQueueBlock = 4;

__global__ void member_snapshot_kernel(DeviceCrowd device_crowd, StateMachineView machine) {
  const uint32_t slot = thread_index();
  if (static_cast<int32_t>(slot) < sorted(device_crowd).count)
    snapshot_member(machine, device_crowd.sorted_bodies[slot], device_crowd.sorted_minds[slot]);
}

__global__ void __launch_bounds__(kBlock, 4)
    think_kernel(DeviceCrowd device_crowd, const __grid_constant__ StepView view,
                 const __grid_constant__ StateMachineView machine) {
  __shared__ uint4 storage[2 * kBlock];  // NOLINT(modernize-avoid-c-arrays): shared memory takes no constructor
  auto* records = reinterpret_cast<BehaviourRecord*>(storage);
  const SortedCrowd crowd = sorted(device_crowd);
  const auto slot = static_cast<int32_t>(thread_index());
  if (slot < crowd.count)
    think(machine, view, crowd, device_crowd.sorted_minds, slot, device_crowd.bodies[slot], device_crowd.minds[slot],
          records[threadIdx.x]);
}

__global__ void queue_kernel(const __grid_constant__ StateMachineView machine) {
  const uint32_t queue_index = blockIdx.x * kQueueBlock + threadIdx.x;
  if (queue_index < machine.queue_count()) update_queues(machine, queue_index);
}

}  // namespace

void think(const DeviceCrowd& crowd, const StepView& view, const StateMachineView& machine, cudaStream_t stream) {
  if (machine.grouped_ids > 0) member_snapshot_kernel<<<crowd.blocks(), kBlock, 0, stream>>>(crowd, machine);
  think_kernel<<<crowd.blocks(), kBlock, 0, stream>>>(crowd, view, machine);
  queue_kernel<<<machine.queue_count() / kQueueBlock + 1, kQueueBlock, 0, stream>>>(machine);
  check(cudaGetLastError(), "think_kernel");
}

}  // namespace crowdsim::cuda
