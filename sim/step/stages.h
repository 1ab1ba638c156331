// This is the one list of a step's stages, with their order and their conditions. Each back end walks it with an
// executor, which has an overload for each stage: cpu/cpu_backend.cpp, cuda/cuda_backend.cpp and cuda/ensemble_step.cu.
#pragma once
#include "sim/behaviour/record.h"
#include "sim/core/exact.h"

namespace crowdsim {

// A stage is an empty tag type. Its name is the one that benchmarks and traces show.

/// The host changes doors, spreads hazards and does a slice of the work on the flow fields.
struct RoutesStage {
  static constexpr const char* kName = "routes";
};
/// Path followers steer towards their next waypoints.
struct FollowStage {
  static constexpr const char* kName = "errands";
};
/// A prefix sum over the counts of the neighbour grid finds where each cell starts.
struct IndexStage {
  static constexpr const char* kName = "index";
};
/// People are copied into cell order, which drops those who have arrived.
struct SortStage {
  static constexpr const char* kName = "sort";
};
/// Each person senses the walls and the route, interacts with the neighbours, and moves or arrives.
struct WalkStage {
  static constexpr const char* kName = "walk";
};
/// Doors that limit flow count those who passed, and regain credit.
struct MeterStage {
  static constexpr const char* kName = "meter";
};
/// Lines, areas and the map record the moves.
struct MeasureStage {
  static constexpr const char* kName = "measure";
};
/// People whose time has come enter the plan.
struct SpawnStage {
  static constexpr const char* kName = "entry";
};
/// Each state machine takes a tick, and then the queues are updated.
struct ThinkStage {
  static constexpr const char* kName = "think";
};

/// These flags tell which optional stages a run needs. They are fixed when its back end is built.
struct StepFeatures {
  bool changing_routes = false;  ///< The run has doors, hazards or flow fields that can change.
  bool followers = false;
  bool metered_doors = false;
  bool measurements = false;
  bool spawns = false;
  bool behaviour = false;
};

/// Returns whether the state machines take a tick after step number `step`. Steps are numbered from 1.
CROWDSIM_HOST_DEVICE bool ends_tick(uint32_t step) { return step % kStepsPerTick == 0; }
/// Returns how many ticks lie in the first `steps` steps, which is also the number of the latest tick.
CROWDSIM_HOST_DEVICE uint32_t ticks_after(uint32_t steps) { return steps / kStepsPerTick; }

/// Calls execute(stage) for each stage of step number `step`, in order. From the walk on, a slot of the sorted crowd
/// holds the person of the same slot as they were before the move, which the meter, measure and think stages rely on.
template <class Executor>
CROWDSIM_HOST_DEVICE void for_each_stage(const StepFeatures& has, uint32_t step, Executor execute) {
  if (has.changing_routes) execute(RoutesStage{});
  if (has.followers) execute(FollowStage{});
  execute(IndexStage{});
  execute(SortStage{});
  execute(WalkStage{});
  if (has.metered_doors) execute(MeterStage{});
  if (has.measurements) execute(MeasureStage{});
  if (has.spawns) execute(SpawnStage{});
  if (has.behaviour && ends_tick(step)) execute(ThinkStage{});
}

}  // namespace crowdsim
