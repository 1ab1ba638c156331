#pragma once
#include "sim/core/storage.h"
#include "sim/nav/raster.h"
#include "sim/world/doors.h"

namespace crowdsim {

/// Which doors are shut.
using DoorStates = std::vector<bool>;

/// The cells as a body of one radius finds them with every door open.
struct Terrain {
  Terrain(const Raster& raster, const WallView& walls, float body_radius);

  float radius;
  std::vector<Cell> cells;
};

/// A copy of a terrain in a back end's memory that follows the doors. Its arguments must outlive it.
class LiveTerrain {
 public:
  LiveTerrain(const Raster& raster, const Terrain& terrain, const WallIndex& walls, const Doors& doors,
              Storage& storage);

  [[nodiscard]] const Cell* placed() const { return placed_; }
  [[nodiscard]] const std::vector<Cell>& cells() const { return cells_.empty() ? terrain_.cells : cells_; }

  /// Surveys the tiles round each door whose state differs from the last call's. Returns those that changed.
  std::vector<uint32_t> set_doors(const DoorStates& shut);

 private:
  const Raster& raster_;
  const Terrain& terrain_;
  const WallIndex& walls_;
  const Doors& doors_;
  Storage& storage_;
  std::vector<Gate> gates_;
  std::vector<Cell> cells_;  ///< Empty if there are no doors.
  Cell* writable_;
  const Cell* placed_;
};

}  // namespace crowdsim
