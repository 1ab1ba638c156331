#pragma once
#include "sim/nav/cost_map.h"
#include "sim/nav/device.h"

namespace crowdsim {

/// Paths as runs of one array.
struct FixedPaths {
  std::vector<double> lengths;  ///< In metres; infinite if there is no path.
  std::vector<size_t> starts;   ///< Per path, and one more.
  std::vector<Point> points;  ///< The start, the centres of the first cell, of each turn and of the last, and the goal.
};

/// In cells; infinite if there is no path.
double length_of(const Answer& answer);

/// Finds shortest paths through a plan for bodies of one radius. Its arguments must outlive it.
class Pathfinder {
 public:
  Pathfinder(const Raster& raster, const Plan& plan, const WallIndex& walls, const Doors& doors, float radius,
             std::unique_ptr<Device> device);

  /// A trip runs from `a` to `b`. One that starts at a negative x is out of bounds.
  FixedPaths find(const std::vector<Segment>& trips, const ShutDoors& shut);

 private:
  /// The nearest cell where the body fits whose centre is in sight, or kNone.
  [[nodiscard]] uint32_t cell_for(const WallView& walls, Point p) const;

  const Raster& raster_;
  const WallIndex& walls_;
  std::unique_ptr<Device> device_;
  CostMap open_;
  DynamicCostMap cost_map_;
  SearchGrid grid_;
};

}  // namespace crowdsim
