// These kernels launch the walk of a single run, and count its step.
#include "sim/cuda/walk.h"

namespace crowdsim::cuda {
namespace {

constexpr int kWalkBlock = 128;

__global__ void clock_kernel(DeviceCrowd crowd, bool sorted, uint32_t spawns) { begin_walk(crowd, sorted, spawns); }

template <bool kStairs, class L>
__global__ void __launch_bounds__(kWalkBlock, 6)
    decide_kernel(const __grid_constant__ DeviceCrowd device, const __grid_constant__ StepView view,
                  const __grid_constant__ L law, int32_t each) {
  __shared__ TurnSlots spaces[kWalkBlock / 32];  // NOLINT(modernize-avoid-c-arrays)
  const auto warp = static_cast<int32_t>((blockIdx.x * kWalkBlock + threadIdx.x) / 32);
  decide_in_warp<kStairs>(device, view, law, warp * 32 * each, each, spaces[threadIdx.x / 32]);
}

/// After the decisions a move goes through the slots backwards, so that each pass starts on what the last left in the
/// cache.
template <class L>
__device__ __forceinline__ int32_t slot_to_move() {
  return to_signed((L::kTakesTurns ? gridDim.x - 1 - blockIdx.x : blockIdx.x) * kWalkBlock + threadIdx.x);
}

template <class L>
__global__ void __launch_bounds__(kWalkBlock, 7)
    search_and_move_kernel(const __grid_constant__ DeviceCrowd device, const __grid_constant__ StepView view,
                           const __grid_constant__ L law) {
  if (to_unsigned(slot_to_move<L>()) < device.counters->slots) move_by_search(device, view, law, slot_to_move<L>());
}

// A law that takes turns needs fewer registers here, and more warps hide its waits for memory. Turing holds no more
// than eight blocks of this size.
#if __CUDA_ARCH__ >= 800
constexpr int kShortListBlocks = 9;
#else
constexpr int kShortListBlocks = 8;
#endif

template <bool kMakesLists, class L>
__global__ void __launch_bounds__(kWalkBlock, L::kTakesTurns ? kShortListBlocks : 8)
    move_kernel(const __grid_constant__ DeviceCrowd device, const __grid_constant__ StepView view,
                const __grid_constant__ L law, bool counts) {
  const int32_t slot = slot_to_move<L>();
  if (to_unsigned(slot) >= device.counters->slots) return;
  ListWord list;
  if constexpr (kMakesLists) {
    __shared__ int16_t entries[PackedLists::room_for(kListWords<L>) * kWalkBlock];  // NOLINT(modernize-avoid-c-arrays)
    // Two warps share each word, so that no two threads of one warp share a bank.
    int16_t* own = entries + (threadIdx.x % 32 * 2 + threadIdx.x / 32 % 2 + threadIdx.x / 64 * 64);
    const Body body = device.bodies[slot];
    const float range = law.contact_range(radius_of(body) + device.widest) + device.drift->skin;
    list = device.lists().make<kWalkBlock>(sorted(device, device.bodies), slot, position_of(body), range, own);
  } else {
    list = device.lists().first[slot];
  }
  move_by_list(device, view, law, slot, list, counts);
}

template <class L>
void launch_walk(const DeviceCrowd& crowd, const StepView& view, const L& law, WalkPlan plan, cudaStream_t stream) {
  if constexpr (L::kTakesTurns) {
    const int32_t each = slots_per_thread(crowd);
    const auto decide = view.floor_links.listed != nullptr ? decide_kernel<true, L> : decide_kernel<false, L>;
    decide<<<crowd.capacity / (kWalkBlock * each) + 1, kWalkBlock, 0, stream>>>(crowd, view, law, each);
  }
  const unsigned blocks = crowd.capacity / kWalkBlock + 1;
  if (crowd.list_words == 0) {
    search_and_move_kernel<L><<<blocks, kWalkBlock, 0, stream>>>(crowd, view, law);
  } else {
    const auto move = plan.makes_lists ? move_kernel<true, L> : move_kernel<false, L>;
    move<<<blocks, kWalkBlock, 0, stream>>>(crowd, view, law, plan.counts);
  }
}

}  // namespace

void clock(const DeviceCrowd& crowd, bool sorted, uint32_t spawns, cudaStream_t stream) {
  clock_kernel<<<1, 1, 0, stream>>>(crowd, sorted, spawns);
  check(cudaGetLastError(), "clock_kernel");
}

void walk(const DeviceCrowd& crowd, const StepView& view, const MovementModel& law, WalkPlan plan,
          cudaStream_t stream) {
  std::visit([&](const auto& one) { launch_walk(crowd, view, one, plan, stream); }, law);
  check(cudaGetLastError(), "move_kernel");
}

}  // namespace crowdsim::cuda
