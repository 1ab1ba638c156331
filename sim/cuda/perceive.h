// This is the perceive stage on the GPU. As in the walk, a warp packs those whose turn it is into its lanes.
#pragma once
#include "sim/cuda/stage_parts.h"
#include "sim/step/perceive.h"

namespace crowdsim::cuda {

/// This is the shared memory of a warp that perceives.
struct PerceptionSpace {
  int32_t slots[32 * kMostEach];                          // NOLINT(modernize-avoid-c-arrays)
  uint32_t depths[AngularDepthBuffer::Room::kWords][32];  // NOLINT(modernize-avoid-c-arrays)
};

/// Serves `each` slots for each thread, from slot `first` on. The whole warp must call it.
__device__ __forceinline__ void perceive_in_warp(const DeviceCrowd& device, const StepView& view,
                                                 const StateMachineView& machine, uint32_t step, int32_t first,
                                                 int32_t each, PerceptionSpace& space) {
  const SortedCrowd crowd = before_walk(device);
  if (first >= crowd.count) return;
  first += lane_of_thread();
  const uint32_t turns =
      turns_among(first, each, crowd.count, [&](int32_t slot) { return perceives(device.minds[slot], step); });
  const int32_t count = pack_turns(first, each, turns, space.slots);
  for (int32_t i = lane_of_thread(); i < count; i += 32)
    perceive(machine, view, crowd, device.minds, space.slots[i], {&space.depths[0][lane_of_thread()], 32});
  __syncwarp();
}

}  // namespace crowdsim::cuda
