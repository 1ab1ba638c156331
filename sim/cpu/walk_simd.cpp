// Compiled once per instruction set, with CROWDSIM_WALK naming the result. Everything is inlined into that one
// function: the linker could hand a shared out-of-line copy to a processor that cannot run it. A test checks this.
#include "sim/cpu/lanes.h"
#include "sim/cpu/walk_batch.h"

namespace crowdsim {

__attribute__((flatten)) void CROWDSIM_WALK(const WalkBatch& batch) { walk_with<HWY_NAMESPACE::Floats>(batch); }

}  // namespace crowdsim
