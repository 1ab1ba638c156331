// These functions launch the kernels. None allocates or waits, so a step can be captured as a graph.
#pragma once
#include "crowdsim/measurement.h"
#include "sim/behaviour/tables.h"
#include "sim/cuda/runtime.h"
#include "sim/measure/measure.h"
#include "sim/model/models.h"
#include "sim/model/sprite.h"
#include "sim/step/export.h"
#include "sim/step/removal.h"
#include "sim/step/spawn.h"
#include "sim/step/walk.h"

namespace crowdsim::cuda {

inline constexpr int kBlock = 256;
inline constexpr unsigned kWholeWarp = 0xFFFFFFFF;
/// This many blocks fill any GPU, so kernels with a grid-stride loop launch no more.
inline constexpr unsigned kMostBlocks = 1024;
/// The walk searches this many rows on either side.
inline constexpr int kRowsInRange = 2;

/// This holds the people in device memory. Between steps, `counts` and `cell_offsets` describe `bodies`, because
/// whoever writes a body also counts it.
struct DeviceCrowd {
  NeighbourGrid grid;
  uint32_t capacity = 0;
  StepCounters* counters = nullptr;
  Body* bodies = nullptr;
  Mind* minds = nullptr;
  Body* sorted_bodies = nullptr;
  Mind* sorted_minds = nullptr;
  uint32_t* cell_offsets = nullptr;  ///< It holds each slot's offset within its cell.
  uint32_t* counts = nullptr;        ///< It has a count for each cell, and a last one that stays zero.
  uint32_t* starts = nullptr;
  std::byte* scan_space = nullptr;
  size_t scan_bytes = 0;

  [[nodiscard]] unsigned blocks() const { return capacity / kBlock + 1; }
};

/// The recent arrivals are compacted into this list, so that a game's frame need not download every id's record.
struct ArrivalList {
  static constexpr uint32_t kCapacity = 8192;
  uint32_t count;               ///< It also counts those who did not fit.
  Arrival arrivals[kCapacity];  // NOLINT(modernize-avoid-c-arrays)
};

/// Returns an error if the build holds no code for the current device.
cudaError_t probe_kernels();

size_t scan_bytes_for(const NeighbourGrid& grid);
void count_cells(const DeviceCrowd& crowd, cudaStream_t stream);
void scan_cells(const DeviceCrowd& crowd, cudaStream_t stream);
void scatter(const DeviceCrowd& crowd, uint32_t spawns, cudaStream_t stream);
void admit(const DeviceCrowd& crowd, const SpawnView& spawn_view, cudaStream_t stream);
void walk(const DeviceCrowd& crowd, const StepView& view, const MovementModel& law, cudaStream_t stream);
void measure(const DeviceCrowd& crowd, const MeasureView& measure_view, cudaStream_t stream);
void steer(const DeviceCrowd& crowd, const StepView& view, cudaStream_t stream);
void meter(const DeviceCrowd& crowd, const StepView& view, uint32_t doors, cudaStream_t stream);
void test_sight(const DeviceCrowd& crowd, const WallView& walls, const SightBatch& batch, cudaStream_t stream);
void think(const DeviceCrowd& crowd, const StepView& view, const StateMachineView& machine, cudaStream_t stream);
void count_states(const DeviceCrowd& crowd, const Goal* goals, uint32_t* counts, uint32_t states, cudaStream_t stream);
void remove_agents(const DeviceCrowd& crowd, const StepView& view, const RemovalView& removal, cudaStream_t stream);
void export_agents(const DeviceCrowd& crowd, const ExportView& export_view, cudaStream_t stream);
void list_arrivals(const ArrivalRecord* records, uint32_t ids, uint32_t from_step, ArrivalList* list,
                   cudaStream_t stream);
void sum_speeds(const DeviceCrowd& crowd, SpeedSums* speed_sums, cudaStream_t stream);
void write_sprites(const DeviceCrowd& crowd, Sprite* sprites, cudaStream_t stream);

}  // namespace crowdsim::cuda
