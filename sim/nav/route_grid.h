#pragma once
#include "sim/nav/tile.h"

namespace crowdsim {

/// The route grid is the sparse, tiled grid on which cost maps and flow fields are stored. It owns the arrays behind a
/// GridView.
class RouteGrid {
 public:
  explicit RouteGrid(Tiles<kRouteTileBits> tiles) : tiles_(std::move(tiles)) {
    for (const Point corner : tiles_.corners()) {
      for (int32_t slot = 0; slot < static_cast<int32_t>(kSlots); ++slot) {
        const uint32_t cell = tiles_.find(corner.x + (slot % 3 - 1) * kTileSide, corner.y + (slot / 3 - 1) * kTileSide);
        around_.push_back(cell == kNone ? kNone : cell / kTileCells);
      }
    }
  }

  [[nodiscard]] const Tiles<kRouteTileBits>& tiles() const { return tiles_; }
  [[nodiscard]] uint32_t cells() const { return tiles_.cells(); }

  template <class Memory = InPlace>
  [[nodiscard]] GridView view(Memory&& memory = {}) const {
    return {memory(around_), memory(tiles_.corners()), cells() / kTileCells};
  }

 private:
  Tiles<kRouteTileBits> tiles_;
  std::vector<uint32_t> around_;
};

}  // namespace crowdsim
