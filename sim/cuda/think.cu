// The state machines' tick. It runs after a step, when a slot of the sorted crowd holds the same person before it.
#include "sim/step/queues.h"
#include "sim/step/think.h"
#include "sim/cuda/stages.h"

namespace crowdsim::cuda {
namespace {

/// Desks are few and each takes long, so they are spread over the card.
constexpr int kDeskBlock = 4;

__global__ void post_kernel(DeviceCrowd device, ScriptView script) {
  const uint32_t slot = thread_index();
  if (static_cast<int32_t>(slot) < sorted(device).count)
    post(script, device.sorted_bodies[slot], device.sorted_minds[slot]);
}

__global__ void __launch_bounds__(kBlock, 4)
    think_kernel(DeviceCrowd device, const __grid_constant__ StepView view, const __grid_constant__ ScriptView script) {
  __shared__ uint4 room[2 * kBlock];  // NOLINT(modernize-avoid-c-arrays): shared memory takes no constructor
  auto* conducts = reinterpret_cast<Conduct*>(room);
  const SortedCrowd crowd = sorted(device);
  const auto slot = static_cast<int32_t>(thread_index());
  if (slot < crowd.count)
    think(script, view, crowd, device.sorted_minds, slot, device.bodies[slot], device.minds[slot],
          conducts[threadIdx.x]);
}

__global__ void desk_kernel(const __grid_constant__ ScriptView script) {
  const uint32_t desk = blockIdx.x * kDeskBlock + threadIdx.x;
  if (desk < script.desk_count()) keep_books(script, desk);
}

}  // namespace

void think(const DeviceCrowd& crowd, const StepView& view, const ScriptView& script, cudaStream_t stream) {
  if (script.party_ids > 0) post_kernel<<<crowd.blocks(), kBlock, 0, stream>>>(crowd, script);
  think_kernel<<<crowd.blocks(), kBlock, 0, stream>>>(crowd, view, script);
  desk_kernel<<<script.desk_count() / kDeskBlock + 1, kDeskBlock, 0, stream>>>(script);
  check(cudaGetLastError(), "think_kernel");
}

}  // namespace crowdsim::cuda
