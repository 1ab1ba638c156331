#pragma once
#include "sim/behaviour/tables.h"
#include "sim/step/sense.h"

namespace crowdsim {

/// A batch runs the perceive stage or the think stage for the people from slot `begin` up to `end`. `crowd` holds them
/// as they were before the step's move.
struct ThinkBatch {
  enum Work : uint8_t { kPerceive, kThink };
  Work work;
  const StateMachineView& machine;
  const StepView& view;
  const SortedCrowd& crowd;
  Body* moved;
  Mind* minds;
  uint32_t step;
  int32_t begin;
  int32_t end;
};

void think_scalar(const ThinkBatch& batch);
void think_avx2(const ThinkBatch& batch);
void think_avx512(const ThinkBatch& batch);

}  // namespace crowdsim
