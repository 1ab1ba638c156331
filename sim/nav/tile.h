// Both back ends' solvers work on one tile of a flow field at a time, with a rim (or halo) of the neighbouring tiles'
// times.
#pragma once
#include "sim/geometry/tiles.h"
#include "sim/nav/relax.h"

namespace crowdsim {

/// Returns which of the 3 x 3 tiles round a tile holds a cell. `at` is relative to the middle tile, and runs from -1 to
/// kTileSide.
CROWDSIM_HOST_DEVICE uint32_t slot_of(Point at) {
  return static_cast<uint32_t>(((at.y >> kRouteTileBits) + 1) * 3 + (at.x >> kRouteTileBits) + 1);
}
inline constexpr uint32_t kSlots = 9;

CROWDSIM_HOST_DEVICE uint32_t index_in_tile(Point at) {
  return static_cast<uint32_t>((at.y & (kTileSide - 1)) * kTileSide + (at.x & (kTileSide - 1)));
}
CROWDSIM_HOST_DEVICE Point position_in_tile(uint32_t cell) {
  return {static_cast<int32_t>(cell % kTileSide), static_cast<int32_t>(cell / kTileSide % kTileSide)};
}

/// Returns cell number `along` of the side of a tile that faces `axis`.
CROWDSIM_HOST_DEVICE Point on_side(unsigned axis, int32_t along) {
  const int32_t across = axis < 4 ? kTileSide - 1 : 0;
  return axis % 4 == 0 ? Point{across, along} : Point{along, across};
}

/// This is a RouteGrid in the form that kernels read: it says where each tile lies and which tiles surround it.
struct GridView {
  const uint32_t* around = nullptr;  ///< For each tile and each of its kSlots, this holds the tile there, or kNone.
  const Point* corners = nullptr;    ///< This holds the column and row of each tile's first cell.
  uint32_t tiles = 0;

  [[nodiscard]] CROWDSIM_HOST_DEVICE uint32_t beside(uint32_t tile, uint32_t slot) const {
    return around[tile * kSlots + slot];
  }
  /// Returns the index of the cell at `at` relative to `tile`, or kNone if that cell's tile is not stored.
  [[nodiscard]] CROWDSIM_HOST_DEVICE uint32_t cell(uint32_t tile, Point at) const {
    const uint32_t other = beside(tile, slot_of(at));
    return other == kNone ? kNone : other * kTileCells + index_in_tile(at);
  }
  [[nodiscard]] CROWDSIM_HOST_DEVICE uint32_t neighbour(uint32_t from, unsigned direction) const {
    return cell(from / kTileCells, shifted(position_in_tile(from), step_of(direction)));
  }
  [[nodiscard]] CROWDSIM_HOST_DEVICE Point coordinates(uint32_t cell) const {
    return shifted(corners[cell / kTileCells], position_in_tile(cell));
  }
};

/// Calls wake(slot) for each neighbouring tile that must be looked at again because the time at `at` has changed. That
/// cell is on the side that faces `axis`. `time_at(position)` reads the tile and its rim.
template <class TimeAt, class Wake>
CROWDSIM_HOST_DEVICE void wake_neighbours(unsigned axis, Point at, uint32_t before, const TimeAt& time_at,
                                          const Wake& wake) {
  const uint32_t after = time_at(at);
  if (after == before) return;
  for (unsigned turn = 7; turn <= 9; ++turn) {
    const Point beside = shifted(at, step_of(axis + turn));
    if (affects_neighbour(before, after, time_at(beside))) wake(slot_of(beside));
  }
}

}  // namespace crowdsim
