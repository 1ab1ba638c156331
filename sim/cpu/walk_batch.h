#pragma once
#include "sim/model/models.h"
#include "sim/model/neighbour_grid.h"
#include "sim/step/sense.h"

namespace crowdsim {

/// Vector loads may read this many bodies past the end of a sorted crowd. Their values are never used.
inline constexpr int kBodiesBeyond = 3;

/// A batch steps the sorted people from `begin` up to `end`, and writes their bodies to the same slots of `moved`.
struct WalkBatch {
  const StepView& view;
  const MovementModel& law;
  const SortedCrowd& crowd;
  const Mind* minds;
  Body* moved;
  uint32_t step;
  int32_t begin;
  int32_t end;
};

void walk_scalar(const WalkBatch& batch);
void walk_avx2(const WalkBatch& batch);
void walk_avx512(const WalkBatch& batch);

}  // namespace crowdsim
