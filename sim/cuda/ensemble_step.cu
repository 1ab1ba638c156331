// A block takes all the steps of one order. Its barriers stand where a single run's graph has the ends of kernels.
#include <cub/block/block_scan.cuh>

#include "sim/step/queues.h"
#include "sim/step/think.h"
#include "sim/cuda/ensemble.h"
#include "sim/cuda/walk.h"
#include "sim/step/meter.h"

namespace crowdsim::cuda {
namespace {

template <class Work>
__device__ __forceinline__ void for_all(uint32_t count, const Work& work) {
#pragma unroll 1
  for (uint32_t i = threadIdx.x; i < count; i += kBlock) work(i);
  __syncthreads();
}

/// Returns how many are in the plan.
__device__ uint32_t sort(const DeviceCrowd& crowd, uint32_t entrants) {
  constexpr int kEach = 4;
  using Scan = cub::BlockScan<uint32_t, kBlock>;
  __shared__ Scan::TempStorage space;
  const auto cells = static_cast<uint32_t>(crowd.grid.cells);
  uint32_t people = 0;
  for (uint32_t base = 0; base <= cells; base += kEach * kBlock) {
    const uint32_t first = base + kEach * threadIdx.x;
    uint32_t counts[kEach];  // NOLINT(modernize-avoid-c-arrays)
    for (int i = 0; i < kEach; ++i) counts[i] = first + i < cells ? crowd.counts[first + i] : 0;
    uint32_t sum = 0;
    Scan(space).ExclusiveSum(counts, counts, sum);
    for (int i = 0; i < kEach; ++i) {
      if (first + i <= cells) crowd.starts[first + i] = people + counts[i];
    }
    people += sum;
    __syncthreads();
  }
  for_all(crowd.counters->slots, [&](uint32_t slot) { scatter_one(crowd, slot); });
  if (threadIdx.x == 0) {
    count_step(crowd, entrants);
    crowd.counters->slots = people;
  }
  __syncthreads();
  return people;
}

template <class L>
__device__ __noinline__ void walk_all(const StepOrder& order, uint32_t people) {
  const L& law = *reinterpret_cast<const L*>(order.law_bytes);
  const SortedCrowd crowd = sorted(order.crowd);
  for_all(people, [&](uint32_t slot) {
    const Body body = crowd.bodies[slot];
    const Mind mind = order.crowd.sorted_minds[slot];
    const Walker walker = sense(order.view, body, mind, order.crowd.counters->step);
    walk_one<true>(order.crowd, crowd, order.view, law, slot, body, mind, walker,
                   [](const auto& /*meet*/) { return false; });
  });
}

template <class... Laws>
__device__ void walk_by_law(const StepOrder& order, uint32_t people, const std::variant<Laws...>* /*all*/) {
  uint32_t index = 0;
  ((order.law == index++ ? walk_all<Laws>(order, people) : void()), ...);
}

__device__ __noinline__ void meter_and_measure(const StepOrder& order, uint32_t people) {
  const DeviceCrowd& crowd = order.crowd;
  const StepView& view = order.view;
  if (order.metered_doors > 0) {
    for_all(people,
            [&](uint32_t i) { charge_doors(view.walls, view.sheets, crowd.sorted_bodies[i], crowd.bodies[i]); });
    for_all(order.metered_doors, [&](uint32_t door) { refill(view.walls.gates[door]); });
  }
  const GaugeView& gauges = order.gauges;
  if (!gauges.any()) return;
  for_all(people, [&](uint32_t slot) { measure_one(crowd, gauges, slot); });
  if (crowd.counters->step % gauges.interval == 0)
    for_all(gauges.map_cells, [&](uint32_t cell) { gauges.end_interval(cell); });
}

__device__ __noinline__ void think_all(StepOrder& order, uint32_t people) {
  const DeviceCrowd& device = order.crowd;
  ScriptView& script = order.script;
  const SortedCrowd crowd = sorted(device);
  if (script.party_ids > 0) for_all(people, [&](uint32_t i) { post(script, crowd.bodies[i], device.sorted_minds[i]); });
  for_all(people, [&](uint32_t i) {
    Conduct conduct;
    think(script, order.view, crowd, device.sorted_minds, static_cast<int32_t>(i), device.bodies[i], device.minds[i],
          conduct);
  });
  for_all(script.desk_count(), [&](uint32_t desk) { keep_books(script, desk); });
  if (threadIdx.x == 0) {
    ++script.tick;
    script.haze.tick += order.has_hazards ? 1 : 0;
  }
  __syncthreads();
}

__global__ void __launch_bounds__(kBlock, 2) cohort_kernel(const StepOrder* orders) {
  __shared__ alignas(StepOrder) uint32_t words[sizeof(StepOrder) / 4];  // NOLINT(modernize-avoid-c-arrays)
  for_all(sizeof words / 4, [&](uint32_t i) { words[i] = reinterpret_cast<const uint32_t*>(orders + blockIdx.x)[i]; });
  StepOrder& order = *reinterpret_cast<StepOrder*>(words);
  const DeviceCrowd& crowd = order.crowd;
  const ErrandView& errands = order.view.errands;
  for (int32_t step = 0; step < order.steps; ++step) {
    if (errands.errands != nullptr)
      for_all(crowd.counters->slots,
              [&](uint32_t i) { errands.steer(order.view.walls, crowd.bodies[i], crowd.minds[i]); });
    const uint32_t people = sort(crowd, order.entry.count);
    walk_by_law(order, people, static_cast<const Law*>(nullptr));
    meter_and_measure(order, people);
    if (order.entry.count > 0) {
      admit_all(crowd, order.entry, kBlock);
      __syncthreads();
    }
    if (order.first_tick >= 0 && step % kStepsPerTick == order.first_tick) think_all(order, people);
  }
  if (order.census.count == 0) return;
  for_all(crowd.counters->slots, [&](uint32_t i) { order.census.add(crowd.bodies[i], crowd.minds[i]); });
  for_all(order.census.count, [&](uint32_t corner) { order.census.smooth(corner); });
}

}  // namespace

void launch(const StepOrder* orders, unsigned count, cudaStream_t stream) {
  cohort_kernel<<<count, kBlock, 0, stream>>>(orders);
  check(cudaGetLastError(), "cohort_kernel");
}

}  // namespace crowdsim::cuda
