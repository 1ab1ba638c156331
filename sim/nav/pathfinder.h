#pragma once
#include "sim/nav/cost_map.h"
#include "sim/nav/device.h"

namespace crowdsim {

/// This holds many paths, in fixed-point units, as ranges of one array.
struct FixedPaths {
  std::vector<double> lengths;  ///< A length is in metres, and is infinite if there is no path.
  std::vector<size_t> starts;   ///< Path i has the points from starts[i] up to starts[i + 1].
  /// A path consists of its start, the centres of its first cell, of each turn and of its last cell, and its goal.
  std::vector<Point> points;
};

/// Returns the length of a path in cells, or infinity if there is no path.
double length_of(const PathResult& answer);

/// The pathfinder finds shortest paths through a plan for bodies of one radius, by A* over tiles (search.h). The
/// constructor's arguments must outlive it.
class Pathfinder {
 public:
  Pathfinder(const Raster& raster, const Plan& plan, const WallIndex& walls, const Doors& doors, float radius,
             std::unique_ptr<Device> device);

  /// Finds a path from `a` to `b` for each trip. A negative x at the start marks a trip that is out of bounds.
  FixedPaths find(const std::vector<Segment>& trips, const ShutDoors& shut);

  /// Drops the corners of a path that a straight walk passes at no more cost (string pulling). The doors must be as
  /// for the last find().
  [[nodiscard]] std::vector<Point> pulled_straight(std::span<const Point> path) const;

 private:
  /// Returns the cost of a straight walk, which is infinite if it leaves the cells' links.
  [[nodiscard]] double cost_along(Segment walk) const;
  /// Returns the nearest cell where the body fits and whose centre is in sight of `p`, or kNone.
  [[nodiscard]] uint32_t cell_for(const WallView& walls, Point p) const;

  const Raster& raster_;
  const WallIndex& walls_;
  std::unique_ptr<Device> device_;
  CostMap open_;
  DynamicCostMap cost_map_;
  SearchGrid grid_;
};

}  // namespace crowdsim
