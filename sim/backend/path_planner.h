#pragma once
#include <functional>
#include <map>

#include "sim/nav/pathfinder.h"
#include "sim/world/world.h"

namespace crowdsim {

/// Finds paths through a world for callers and for people on errands. It builds what a radius needs on first use.
class PathPlanner {
 public:
  /// The world must outlive it.
  PathPlanner(const World& world, std::function<std::unique_ptr<Device>()> make_device)
      : world_(world), make_device_(std::move(make_device)) {}

  /// `radius` is in kRadiusUnit.
  FixedPaths find(const std::vector<Segment>& trips, int32_t radius, const ShutDoors& shut);

  /// Gives new paths to the first `most` of those who need one. Those who have none try again if the doors have
  /// changed.
  void replan(Followers& followers, const ShutDoors& shut, size_t most);

 private:
  const Raster& raster();

  const World& world_;
  std::function<std::unique_ptr<Device>()> make_device_;
  std::optional<Raster> own_raster_;  ///< If the world has none.
  std::map<int32_t, Pathfinder> by_radius_;
};

}  // namespace crowdsim
