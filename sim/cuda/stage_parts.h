// The kernels of a single run and the kernel of an ensemble share these parts of the stages.
#pragma once
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

#include "sim/cuda/kernels.h"

namespace crowdsim::cuda {

__device__ __forceinline__ uint32_t thread_index() { return blockIdx.x * kBlock + threadIdx.x; }

__device__ __forceinline__ SortedCrowd sorted(const DeviceCrowd& crowd) {
  return {crowd.grid, crowd.starts, crowd.sorted_bodies, static_cast<int32_t>(crowd.starts[crowd.grid.cells])};
}

/// Puts a person in a slot and counts them for the next sort.
__device__ __forceinline__ void store(const DeviceCrowd& crowd, uint32_t slot, const Body& body, const Mind& mind) {
  crowd.bodies[slot] = body;
  crowd.minds[slot] = mind;
  if (!is_gone(body)) crowd.cell_offsets[slot] = atomicAdd(crowd.counts + crowd.grid.cell(body), 1);
}

__device__ __forceinline__ void scatter_one(const DeviceCrowd& crowd, uint32_t slot) {
  const Body body = crowd.bodies[slot];
  const Mind mind = crowd.minds[slot];
  const uint32_t cell_offset = crowd.cell_offsets[slot];
  if (is_gone(body)) return;
  const int32_t cell = crowd.grid.cell(body);
  const uint32_t target = crowd.starts[cell] + cell_offset;
  crowd.sorted_bodies[target] = body;
  crowd.sorted_minds[target] = mind;
  if (cell_offset == 0) crowd.counts[cell] = 0;  // The scan has already read it.
}

/// Counts the step, unless the run is over. One thread calls it, after the scan.
__device__ __forceinline__ void count_step(const DeviceCrowd& crowd, uint32_t spawns) {
  if (sorted(crowd).count > 0 || crowd.counters->entered < spawns) ++crowd.counters->step;
}

/// Measures one person's move. It runs between the walk and the spawn stage, when each slot of the sorted crowd holds
/// the same person before the move.
__device__ __forceinline__ void measure_one(const DeviceCrowd& crowd, const MeasureView& measure_view, uint32_t slot) {
  namespace cg = cooperative_groups;
  const Body body = crowd.bodies[slot];
  measure_view.record(crowd.sorted_bodies[slot], body, crowd.minds[slot].id, crowd.counters->step);
  for (uint32_t area = 0; area < measure_view.area_count; ++area) {
    const AreaSum own = measure_view.area_sum_of(area, body);
    // Partitioning by area keeps threads apart that have run ahead to another one.
    if (own.people == 0) continue;
    const cg::coalesced_group inside = cg::labeled_partition(cg::coalesced_threads(), area);
    const uint32_t speed = cg::reduce(inside, static_cast<uint32_t>(own.speed), cg::plus<uint32_t>());
    if (inside.thread_rank() != 0) continue;
    atomic_add(&measure_view.sums[area].people, inside.size());
    atomic_add(&measure_view.sums[area].speed, speed);
  }
}

/// Admits the spawns that are due. A whole block of `threads` threads must call it.
__device__ __forceinline__ void admit_all(const DeviceCrowd& crowd, const SpawnView& spawn_view, uint32_t threads) {
  StepCounters* counters = crowd.counters;
  const uint32_t first = counters->first_waiting + threadIdx.x;
  const uint32_t due = spawn_view.due_by(counters->step);
  for (uint32_t i = first; i < due; i += threads) spawn_view.claim(i, sorted(crowd));
  __syncthreads();
  if (threadIdx.x == 0) counters->first_waiting = due;
  for (uint32_t i = first; i < due; i += threads) {
    const uint32_t slot = spawn_view.admit(i, counters);
    if (slot != kNone) store(crowd, slot, spawn_view.spawns[i].body, spawn_view.spawns[i].mind);
  }
  __syncthreads();
  for (uint32_t i = first; i < due; i += threads) {
    spawn_view.release(i);
    if (spawn_view.spawn_steps[i] == 0) atomicMin(&counters->first_waiting, i);
  }
}

}  // namespace crowdsim::cuda
