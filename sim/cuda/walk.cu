// These kernels launch the walk of a single run, and count its step.
#include "sim/cuda/walk.h"

namespace crowdsim::cuda {
namespace {

constexpr int kWalkWarps = 4;

__global__ void clock_kernel(DeviceCrowd crowd, bool sorted, uint32_t spawns) { begin_walk(crowd, sorted, spawns); }

/// A plan without stairs has a kernel of its own, which spends no register on them.
template <bool kStairs, class L, int kBlocks>
__global__ void __launch_bounds__(32 * kWalkWarps, kBlocks)
    walk_kernel(const __grid_constant__ DeviceCrowd device, const __grid_constant__ StepView view,
                const __grid_constant__ L law, WalkPlan plan) {
  DecisionSpace* space = nullptr;
  if constexpr (L::kTakesTurns) {
    __shared__ DecisionSpace spaces[kWalkWarps];  // NOLINT(modernize-avoid-c-arrays)
    space = spaces + threadIdx.x / 32;
  }
  const auto warp = static_cast<int32_t>(blockIdx.x * kWalkWarps + threadIdx.x / 32);
  WarpWalker<kStairs, L>(device, view, law, plan).walk(warp * 32 * plan.each, space);
}

}  // namespace

void clock(const DeviceCrowd& crowd, bool sorted, uint32_t spawns, cudaStream_t stream) {
  clock_kernel<<<1, 1, 0, stream>>>(crowd, sorted, spawns);
  check(cudaGetLastError(), "clock_kernel");
}

void walk(const DeviceCrowd& crowd, const StepView& view, const MovementModel& law, WalkPlan plan,
          cudaStream_t stream) {
  std::visit(
      [&]<class L>(const L& one) {
        plan.each = L::kTakesTurns ? slots_per_thread(crowd) : 1;
        if (getenv("X_EACH")) plan.each = atoi(getenv("X_EACH"));
        const int x = getenv("X_BLOCKS") ? atoi(getenv("X_BLOCKS")) : 8;
        const auto kernel = view.floor_links.listed != nullptr ? walk_kernel<true, L, 6>
                            : x == 6                           ? walk_kernel<false, L, 6>
                            : x == 10                          ? walk_kernel<false, L, 10>
                                                               : walk_kernel<false, L, 8>;
        kernel<<<crowd.capacity / (32 * kWalkWarps * plan.each) + 1, 32 * kWalkWarps, 0, stream>>>(crowd, view, one,
                                                                                                   plan);
      },
      law);
  check(cudaGetLastError(), "walk_kernel");
}

}  // namespace crowdsim::cuda
