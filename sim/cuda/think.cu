// These kernels make the state machines' searches, and take their tick.
#include "sim/cuda/perceive.h"
#include "sim/step/queues.h"
#include "sim/step/think.h"

namespace crowdsim::cuda {
namespace {

/// Queues are few and each takes long, so small blocks spread them over the GPU.
constexpr int kQueueBlock = 4;

constexpr int kPerceiveWarps = 2;

__global__ void __launch_bounds__(32 * kPerceiveWarps, 12)
    perceive_kernel(const __grid_constant__ DeviceCrowd device_crowd, const __grid_constant__ StepView view,
                    const __grid_constant__ StateMachineView machine, uint32_t step, int32_t each) {
  __shared__ PerceptionSpace spaces[kPerceiveWarps];  // NOLINT(modernize-avoid-c-arrays)
  const auto warp = static_cast<int32_t>(blockIdx.x * kPerceiveWarps + threadIdx.x / 32);
  perceive_in_warp(device_crowd, view, machine, step, warp * 32 * each, each, spaces[threadIdx.x / 32]);
}

__global__ void member_snapshot_kernel(DeviceCrowd crowd, StateMachineView machine) {
  const uint32_t slot = thread_index();
  if (static_cast<int32_t>(slot) < before_walk(crowd).count)
    snapshot_member(machine, crowd.other_bodies[slot], crowd.minds[slot]);
}

__global__ void __launch_bounds__(kBlock, 4) think_kernel(DeviceCrowd crowd, const __grid_constant__ StepView view,
                                                          const __grid_constant__ StateMachineView machine) {
  __shared__ uint4 storage[2 * kBlock];  // NOLINT(modernize-avoid-c-arrays): shared memory takes no constructor
  auto* records = reinterpret_cast<BehaviourRecord*>(storage);
  const auto slot = static_cast<int32_t>(thread_index());
  if (slot < before_walk(crowd).count)
    think(machine, view, crowd.other_bodies[slot], crowd.bodies[slot], crowd.minds[slot], records[threadIdx.x]);
}

__global__ void queue_kernel(const __grid_constant__ StateMachineView machine) {
  const uint32_t queue_index = blockIdx.x * kQueueBlock + threadIdx.x;
  if (queue_index < machine.queue_count()) update_queues(machine, queue_index);
}

}  // namespace

void perceive(const DeviceCrowd& crowd, const StepView& view, const StateMachineView& machine, uint32_t step,
              cudaStream_t stream) {
  const int32_t each = slots_per_thread(crowd);
  perceive_kernel<<<crowd.capacity / (32 * kPerceiveWarps * each) + 1, 32 * kPerceiveWarps, 0, stream>>>(
      crowd, view, machine, step, each);
  check(cudaGetLastError(), "perceive_kernel");
}

void think(const DeviceCrowd& crowd, const StepView& view, const StateMachineView& machine, cudaStream_t stream) {
  if (machine.grouped_ids > 0) member_snapshot_kernel<<<crowd.blocks(), kBlock, 0, stream>>>(crowd, machine);
  think_kernel<<<crowd.blocks(), kBlock, 0, stream>>>(crowd, view, machine);
  queue_kernel<<<machine.queue_count() / kQueueBlock + 1, kQueueBlock, 0, stream>>>(machine);
  check(cudaGetLastError(), "think_kernel");
}

}  // namespace crowdsim::cuda
