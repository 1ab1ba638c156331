// These are the GPU's sweeps over one tile of a field. A block holds the tile in shared memory, and each of its four
// warps sweeps it along one axis, with a thread for each line.
#pragma once
#include "sim/cuda/kernels.h"
#include "sim/nav/tile.h"

namespace crowdsim::cuda {

inline constexpr int kTileBlock = 4 * kTileSide;

// NOLINTBEGIN(modernize-avoid-c-arrays): std::array's members are host functions

template <class UpdateRule>
struct SharedTile {
  /// The stride is odd, so that a column touches no bank twice.
  static constexpr int kStride = kTileSide + 3;
  static constexpr int kSize = (kTileSide + 2) * kStride;

  uint32_t times[kSize];
  Cell cells[kSize];
  CongestionCost congestion_costs[UpdateRule::kCongested ? kSize : 1];
  /// It has a bit for each column, and then each row, that has floor in the part that a warp loaded.
  uint32_t floor[2][4];

  __device__ static int offset(Point step) { return step.y * kStride + step.x; }
  __device__ static int index(Point at) { return offset(at) + kStride + 1; }
  __device__ static unsigned own_axis() { return threadIdx.x / kTileSide * 2; }
  __device__ static int lane() { return static_cast<int>(threadIdx.x % kTileSide); }
  /// Returns the cell at which this thread's sweep begins.
  __device__ static Point own_start() { return on_side(own_axis(), lane()); }

  [[nodiscard]] __device__ CongestionCost congestion_cost(int i) const {
    return UpdateRule::kCongested ? congestion_costs[i] : 0;
  }
  [[nodiscard]] __device__ auto reader(int i) const {
    return [this, i](Point step) { return times[i + offset(step)]; };
  }

  /// Loads a tile and its halo. `time_at(cell)` reads the field, and is given kNone off the grid. `all_congestion` may
  /// be null.
  template <class TimeAt>
  __device__ void load(const GridView& grid, uint32_t tile, const Cell* all_cells, const CongestionCost* all_congestion,
                       const TimeAt& time_at) {
    const Point halo = shifted(own_start(), step_of(own_axis()));
    times[index(halo)] = time_at(grid.cell(tile, halo));
    if (lane() == 0) {
      const Point diagonal = step_of(own_axis() + 1);
      const Point corner{diagonal.x > 0 ? kTileSide : -1, diagonal.y > 0 ? kTileSide : -1};
      times[index(corner)] = time_at(grid.cell(tile, corner));
    }
    uint32_t columns = 0;
    uint32_t rows = 0;
#pragma unroll
    for (uint32_t part = 0; part < kTileCells; part += kTileBlock) {
      const uint32_t cell = tile * kTileCells + part + threadIdx.x;
      const int i = index(position_in_tile(cell));
      times[i] = time_at(cell);
      cells[i] = __ldg(all_cells + cell);
      if (UpdateRule::kCongested) congestion_costs[i] = all_congestion == nullptr ? 0 : __ldg(all_congestion + cell);
      const uint32_t row = __ballot_sync(kWholeWarp, cells[i] != 0 ? 1 : 0);
      columns |= row;
      rows |= (row != 0 ? 1U : 0U) << position_in_tile(cell).y;
    }
    if (lane() < 2) floor[lane()][own_axis() / 2] = lane() == 0 ? columns : rows;
    __syncthreads();
  }

  __device__ void store(uint32_t* target) const {
#pragma unroll
    for (uint32_t part = 0; part < kTileCells; part += kTileBlock) {
      const int i = index(position_in_tile(part + threadIdx.x));
      // A ghost cell is written by the block of its source.
      if (cells[i] != kGhost) target[part + threadIdx.x] = times[i];
    }
  }

  /// Sweeps until nothing changes that matters, and returns whether anything did. `make_filter()` is called before each
  /// round, and returns matters(position, time). The warps communicate only through atomics, and each carries the
  /// previous line in registers.
  template <class MakeFilter>
  __device__ bool relax(const MakeFilter& make_filter) {
    __syncthreads();
    for (bool changed = false;; changed = true) {
      const unsigned axis = own_axis();
      const auto matters = make_filter();
      const bool now = axis == 0   ? sweep<0>(matters)
                       : axis == 2 ? sweep<2>(matters)
                       : axis == 4 ? sweep<4>(matters)
                                   : sweep<6>(matters);
      if (__syncthreads_or(now ? 1 : 0) == 0) return changed;
    }
  }
  __device__ bool relax() {
    return relax([] { return [](Point /*position*/, uint32_t /*time*/) { return true; }; });
  }

  /// Resets the times that fail if_supported() until none does, and returns whether any did. That test reads all the
  /// neighbours of a cell, so the warps keep in step.
  __device__ bool invalidate() {
    const int back = -offset(step_of(own_axis()));
    for (bool changed = false;; changed = true) {
      bool now = false;
      for (int line = 0, i = index(own_start()); line < kTileSide; ++line, i += back) {
        const bool lost = times[i] != kFar && if_supported(times[i], cells[i], congestion_cost(i), reader(i)) == kFar;
        if (__syncthreads_or(lost ? 1 : 0) == 0) continue;
        if (lost) atomicExch(times + i, kFar);
        now = true;
        __syncthreads();
      }
      if (!now) return changed;
    }
  }

 private:
  template <unsigned kAxis, class Matters>
  __device__ bool sweep(const Matters& matters) {
    // This tells whether the next lane is to the left.
    constexpr bool kLeftwards = kAxis == 0 || kAxis == 6;
    const int ahead = offset(step_of(kAxis));
    const int outwards = offset(step_of(kAxis + (kLeftwards == (lane() > 0) ? 2 : 6)));
    const bool outermost = lane() % (kTileSide - 1) == 0;
    // The sweep covers only the lines from the first with floor to the last.
    const uint32_t* parts = floor[kAxis / 2 % 2];
    const uint32_t used = parts[0] | parts[1] | parts[2] | parts[3];
    const uint32_t in_order = kAxis < 4 ? __brev(used) : used;
    const int first = max(__ffs(static_cast<int>(in_order)) - 1, 0);
    const int end = kTileSide - __clz(static_cast<int>(in_order));
    int i = index(on_side(kAxis, lane())) - first * ahead;
    uint32_t time = first == 0 ? times[i + ahead] : kFar;
    bool changed = false;
#pragma unroll 4
    for (int line = first; line < end; ++line, i -= ahead) {
      const uint32_t halo = outermost ? times[i + ahead + outwards] : 0;
      const uint32_t from_below = __shfl_up_sync(kWholeWarp, time, 1);
      const uint32_t from_above = __shfl_down_sync(kWholeWarp, time, 1);
      const uint32_t below = lane() == 0 ? halo : from_below;
      const uint32_t above = lane() == kTileSide - 1 ? halo : from_above;
      const uint32_t offer = UpdateRule::time(cells[i], congestion_cost(i), kAxis,
                                              {time, kLeftwards ? above : below, kLeftwards ? below : above});
      const uint32_t known = atomicMin(times + i, offer);
      const int across = kAxis < 4 ? kTileSide - 1 - line : line;
      changed |= (offer < known) & matters(kAxis % 4 == 0 ? Point{across, lane()} : Point{lane(), across}, offer);
      time = min(offer, known);
    }
    return changed;
  }
};

// NOLINTEND(modernize-avoid-c-arrays)

}  // namespace crowdsim::cuda
