#pragma once
#include "sim/behaviour/tables.h"
#include "sim/step/walk.h"

namespace crowdsim {

/// A batch takes a tick for the sorted people from `begin` up to `end`, and changes the same slots of `moved` and
/// `minds`.
struct ThinkBatch {
  const StateMachineView& machine;
  const StepView& view;
  const SortedCrowd& crowd;
  const Mind* before;
  Body* moved;
  Mind* minds;
  int32_t begin;
  int32_t end;
};

void think_scalar(const ThinkBatch& batch);
void think_avx2(const ThinkBatch& batch);
void think_avx512(const ThinkBatch& batch);

}  // namespace crowdsim
