#pragma once
#include <functional>
#include <map>

#include "sim/nav/pathfinder.h"
#include "sim/world/world.h"

namespace crowdsim {

/// Finds paths through a world for callers and for people on errands. It builds what a radius needs on first use.
class Guide {
 public:
  /// The world must outlive it.
  Guide(const World& world, std::function<std::unique_ptr<Processor>()> make_processor)
      : world_(world), make_processor_(std::move(make_processor)) {}

  /// `radius` is in kRadiusUnit.
  LatticePaths find(const std::vector<Segment>& trips, int32_t radius, const DoorStates& shut);

  /// Gives new paths to the first `most` of those who need one. Those who have none try again if the doors have
  /// changed.
  void replan(Errands& errands, const DoorStates& shut, size_t most);

 private:
  const Raster& raster();

  const World& world_;
  std::function<std::unique_ptr<Processor>()> make_processor_;
  std::optional<Raster> own_raster_;  ///< If the world has none.
  std::map<int32_t, Pathfinder> by_radius_;
};

}  // namespace crowdsim
