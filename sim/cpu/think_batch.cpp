// This file is compiled once per instruction set, like walk_simd.cpp, because a fused multiply-add is a library call
// where the instruction set lacks it.
#include "sim/cpu/think_batch.h"

#include "sim/step/perceive.h"
#include "sim/step/think.h"

namespace crowdsim {

// The scalar copy may share code, and flattened it would take the sanitizers minutes to compile.
#ifdef __AVX2__
__attribute__((flatten))
#endif
void CROWDSIM_THINK(const ThinkBatch& batch) {
  BehaviourRecord record;
  uint32_t depths[AngularDepthBuffer::Room::kWords];  // NOLINT(modernize-avoid-c-arrays)
  for (int32_t slot = batch.begin; slot < batch.end; ++slot) {
    if (batch.work == ThinkBatch::kThink) {
      think(batch.machine, batch.view, batch.crowd.bodies[slot], batch.moved[slot], batch.minds[slot], record);
    } else if (perceives(batch.minds[slot], batch.step)) {
      perceive(batch.machine, batch.view, batch.crowd, batch.minds, slot, {depths, 1});
    }
  }
}

}  // namespace crowdsim
