// The GPU's work on one tile of a field. A block holds the tile in shared memory, and each of its four warps sweeps it
// along one axis, a thread to a line.
#pragma once
#include "sim/nav/tile.h"

namespace crowdsim::cuda {

inline constexpr int kTileBlock = 4 * kTileSide;
inline constexpr unsigned kWholeWarp = 0xFFFFFFFF;

// NOLINTBEGIN(modernize-avoid-c-arrays): std::array's members are host functions

template <class Rule>
struct SharedTile {
  /// Odd, so that a column meets no bank twice.
  static constexpr int kStride = kTileSide + 3;
  static constexpr int kSize = (kTileSide + 2) * kStride;

  uint32_t times[kSize];
  Cell cells[kSize];
  Toll tolls[Rule::kTolls ? kSize : 1];

  __device__ static int offset(Point step) { return step.y * kStride + step.x; }
  __device__ static int index(Point at) { return offset(at) + kStride + 1; }
  __device__ static unsigned own_axis() { return threadIdx.x / kTileSide * 2; }
  __device__ static int lane() { return static_cast<int>(threadIdx.x % kTileSide); }
  /// Where this thread's sweep begins.
  __device__ static Point own_start() { return on_side(own_axis(), lane()); }

  [[nodiscard]] __device__ Toll toll(int i) const { return Rule::kTolls ? tolls[i] : 0; }
  [[nodiscard]] __device__ auto reader(int i) const {
    return [this, i](Point step) { return times[i + offset(step)]; };
  }

  /// `time_at(cell)` reads the field, and is given kNone off the grid. `all_tolls` may be null.
  template <class TimeAt>
  __device__ void load(const GridView& grid, uint32_t tile, const Cell* all_cells, const Toll* all_tolls,
                       const TimeAt& time_at) {
    const Point rim = stepped(own_start(), step_of(own_axis()));
    times[index(rim)] = time_at(grid.cell(tile, rim));
    if (lane() == 0) {
      const Point diagonal = step_of(own_axis() + 1);
      const Point corner{diagonal.x > 0 ? kTileSide : -1, diagonal.y > 0 ? kTileSide : -1};
      times[index(corner)] = time_at(grid.cell(tile, corner));
    }
#pragma unroll
    for (uint32_t part = 0; part < kTileCells; part += kTileBlock) {
      const uint32_t cell = tile * kTileCells + part + threadIdx.x;
      const int i = index(place_in_tile(cell));
      times[i] = time_at(cell);
      cells[i] = __ldg(all_cells + cell);
      if (Rule::kTolls) tolls[i] = all_tolls == nullptr ? 0 : __ldg(all_tolls + cell);
    }
    __syncthreads();
  }

  __device__ void store(uint32_t* target) const {
#pragma unroll
    for (uint32_t part = 0; part < kTileCells; part += kTileBlock)
      target[part + threadIdx.x] = times[index(place_in_tile(part + threadIdx.x))];
  }

  /// Sweeps until nothing changes, and returns whether anything did. The warps meet only in atomics: each carries the
  /// line before in registers.
  __device__ bool lower() {
    __syncthreads();
    for (bool changed = false;; changed = true) {
      const unsigned axis = own_axis();
      const bool now = axis == 0 ? sweep<0>() : axis == 2 ? sweep<2>() : axis == 4 ? sweep<4>() : sweep<6>();
      if (__syncthreads_or(now ? 1 : 0) == 0) return changed;
    }
  }

  /// The same for if_supported(), which reads all round, so the warps keep step.
  __device__ bool forget() {
    const int back = -offset(step_of(own_axis()));
    for (bool changed = false;; changed = true) {
      bool now = false;
      for (int line = 0, i = index(own_start()); line < kTileSide; ++line, i += back) {
        const bool lost = times[i] != kFar && if_supported(times[i], cells[i], toll(i), reader(i)) == kFar;
        if (__syncthreads_or(lost ? 1 : 0) == 0) continue;
        if (lost) atomicExch(times + i, kFar);
        now = true;
        __syncthreads();
      }
      if (!now) return changed;
    }
  }

 private:
  template <unsigned kAxis>
  __device__ bool sweep() {
    // Whether the next lane is to the left.
    constexpr bool kLeftwards = kAxis == 0 || kAxis == 6;
    const int ahead = offset(step_of(kAxis));
    const int outwards = offset(step_of(kAxis + (kLeftwards == (lane() > 0) ? 2 : 6)));
    const bool outermost = lane() % (kTileSide - 1) == 0;
    int i = index(on_side(kAxis, lane()));
    uint32_t time = times[i + ahead];
    bool changed = false;
#pragma unroll 8
    for (int line = 0; line < kTileSide; ++line, i -= ahead) {
      const uint32_t rim = outermost ? times[i + ahead + outwards] : 0;
      const uint32_t from_below = __shfl_up_sync(kWholeWarp, time, 1);
      const uint32_t from_above = __shfl_down_sync(kWholeWarp, time, 1);
      const uint32_t below = lane() == 0 ? rim : from_below;
      const uint32_t above = lane() == kTileSide - 1 ? rim : from_above;
      const uint32_t offer =
          Rule::time(cells[i], toll(i), kAxis, {time, kLeftwards ? above : below, kLeftwards ? below : above});
      const uint32_t known = atomicMin(times + i, offer);
      changed = changed || offer < known;
      time = min(offer, known);
    }
    return changed;
  }
};

// NOLINTEND(modernize-avoid-c-arrays)

}  // namespace crowdsim::cuda
