#pragma once
#include <algorithm>
#include <array>

#include "sim/cpu/sweeps.h"

namespace crowdsim {

/// This is a working copy of one tile of a field, with its halo.
class LoadedTile : public TileWork {
 public:
  /// `times_of(tile)` returns a tile's times, or null if all are kFar. `all_congestion` may be null.
  template <class TimesOf>
  LoadedTile(const GridView& grid, uint32_t tile, const Cell* all_cells, const CongestionCost* all_congestion,
             const TimesOf& times_of) {
    static constexpr std::array<CongestionCost, kTileCells> kNoCongestion{};
    cells = all_cells + size_t{tile} * kTileCells;
    congestion_costs = all_congestion == nullptr ? kNoCongestion.data() : all_congestion + size_t{tile} * kTileCells;
    std::array<const uint32_t*, kSlots> around{};
    for (uint32_t slot = 0; slot < kSlots; ++slot) {
      const uint32_t other = grid.beside(tile, slot);
      const uint32_t* found = other == kNone ? nullptr : times_of(other);
      around[slot] = found == nullptr ? kAllFar.data() : found;
    }
    for (int32_t y = -1; y <= kTileSide; ++y) {
      const auto source = [&](int32_t x) { return around[slot_of({x, y})] + index_in_tile({x, y}); };
      at({-1, y}) = *source(-1);
      memcpy(&at({0, y}), source(0), kTileSide * sizeof(uint32_t));
      at({kTileSide, y}) = *source(kTileSide);
    }
    before_ = around[slot_of({})];
  }

  /// Calls wake(slot, position) for each neighbour that a change at `position` concerns, and then writes the times to
  /// `target`.
  template <class Wake>
  void put_back(uint32_t* target, const Wake& wake) {
#pragma GCC unroll 4
    for (unsigned axis = 0; axis < 8; axis += 2) {
      for (int32_t along = 0; along < kTileSide; ++along) {
        const Point position = on_side(axis, along);
        wake_neighbours(
            axis, position, before_[index_in_tile(position)], [&](Point p) { return at(p); },
            [&](uint32_t slot) { wake(slot, position); });
      }
    }
    for (int32_t y = 0; y < kTileSide; ++y)
      memcpy(target + index_in_tile({0, y}), &at({0, y}), kTileSide * sizeof(uint32_t));
  }

 private:
  static constexpr auto kAllFar = [] {
    std::array<uint32_t, kTileCells> all{};
    all.fill(kFar);
    return all;
  }();

  const uint32_t* before_;
};

}  // namespace crowdsim
