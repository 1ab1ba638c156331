// This is the perceive stage on the GPU. As in the walk, a warp packs those whose turn it is into its lanes.
#pragma once
#include "sim/cuda/stage_parts.h"
#include "sim/step/perceive.h"

namespace crowdsim::cuda {

/// This is the shared memory of a warp that perceives.
struct PerceptionSpace {
  TurnSlots turns;
  uint32_t depths[AngularDepthBuffer::Room::kWords][32];  // NOLINT(modernize-avoid-c-arrays)
};

/// Serves `each` slots for each thread, from slot `first` on. The whole warp must call it.
__device__ __forceinline__ void perceive_in_warp(const DeviceCrowd& device, const StepView& view,
                                                 const StateMachineView& machine, uint32_t step, int32_t first,
                                                 int32_t each, PerceptionSpace& space) {
  const SortedCrowd crowd = before_walk(device);
  if (first >= crowd.count) return;
  const uint32_t own =
      turns_among(crowd, first, each, [&](int32_t slot) { return perceives(device.minds[slot], step); });
  for_each_turn(first, each, own, space.turns, nullptr, [&](int32_t slot) {
    perceive(machine, view, crowd, device.minds, slot, {&space.depths[0][lane_of_thread()], 32});
  });
}

}  // namespace crowdsim::cuda
