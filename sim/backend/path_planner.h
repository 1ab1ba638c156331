#pragma once
#include <functional>
#include <map>

#include "sim/nav/pathfinder.h"
#include "sim/world/world.h"

namespace crowdsim {

/// This class answers callers' path queries and plans the paths of path followers. It builds the pathfinder for a
/// radius on first use.
class PathPlanner {
 public:
  /// The world must outlive it.
  PathPlanner(const World& world, std::function<std::unique_ptr<Device>()> make_device)
      : world_(world), make_device_(std::move(make_device)) {}

  /// Finds a path for each trip. `radius` is in kRadiusUnit.
  FixedPaths find(const std::vector<Segment>& trips, int32_t radius, const ShutDoors& shut);

  /// Gives new paths to the first `most` followers who need one. Those for whom no path was found try again if the
  /// doors have changed.
  void replan(Followers& followers, const ShutDoors& shut, size_t most);

 private:
  const Raster& raster();

  const World& world_;
  std::function<std::unique_ptr<Device>()> make_device_;
  std::optional<Raster> own_raster_;  ///< It is built only if the world has no raster.
  std::map<int32_t, Pathfinder> by_radius_;
};

}  // namespace crowdsim
