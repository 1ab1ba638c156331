#pragma once
#include "sim/core/arena.h"
#include "sim/nav/raster.h"
#include "sim/plan/doors.h"

namespace crowdsim {

/// Which doors are shut.
using ShutDoors = std::vector<bool>;

/// The cells as a body of one radius finds them with every door open.
struct CostMap {
  CostMap(const Raster& raster, const WallView& walls, float body_radius);

  float radius;
  std::vector<Cell> cells;
};

/// Extra cost that changes over time.
struct HazardCost {
  std::vector<uint32_t> tiles;             ///< In which it has changed.
  std::function<double(uint32_t)> factor;  ///< Of a cell; may be empty.
};

/// A copy of a terrain in a back end's memory that follows the doors. Its arguments must outlive it.
class DynamicCostMap {
 public:
  DynamicCostMap(const Raster& raster, const CostMap& cost_map, const WallIndex& walls, const Doors& doors,
                 Arena& arena, bool has_hazard_costs = false);

  [[nodiscard]] const Cell* placed() const { return placed_; }
  [[nodiscard]] const std::vector<Cell>& cells() const { return cells_.empty() ? cost_map_.cells : cells_; }

  /// Surveys the tiles round each door whose state differs from the last call's, and the surcharge's. Returns those
  /// that changed.
  std::vector<uint32_t> update(const ShutDoors& shut, const HazardCost& hazard_cost = {});

 private:
  const Raster& raster_;
  const CostMap& cost_map_;
  const WallIndex& walls_;
  const Doors& doors_;
  Arena& arena_;
  std::vector<DoorState> door_states_;
  std::vector<Cell> cells_;  ///< Empty if nothing can change.
  Cell* writable_;
  const Cell* placed_;
};

}  // namespace crowdsim
