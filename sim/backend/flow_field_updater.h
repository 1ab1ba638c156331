#pragma once
#include <deque>

#include "sim/backend/hazards.h"
#include "sim/nav/device.h"
#include "sim/nav/route_state.h"

namespace crowdsim {

/// This class keeps the flow fields up to date with doors, hazards and congestion. The update is time-sliced: a job
/// takes the conditions of one step, and its fields are published a fixed number of steps later. A back end spreads the
/// work over the steps between as it likes.
class FlowFieldUpdater {
 public:
  /// The world, the hazards and the device must outlive it.
  FlowFieldUpdater(const World& world, const Hazards& hazards, const RouteState& state, Device& device);

  [[nodiscard]] const RouteView& view() const { return view_; }
  /// Returns whether any field can change.
  [[nodiscard]] bool live() const { return solver_ != nullptr; }
  [[nodiscard]] uint64_t visits() const { return live() ? solver_->visits() : 0; }

  /// Returns the travel times to a goal without congestion, or nothing while they are being solved.
  [[nodiscard]] std::optional<std::vector<uint32_t>> times_of(uint32_t goal) const;

  void before_step(const ShutDoors& shut, const CrowdView& crowd);
  [[nodiscard]] RouteState save() const;

 private:
  /// Adds cost maps and fields for the goals, or for their twins.
  void add_fields(std::span<Goal> goals);
  void resume(const FieldConditions& conditions);
  void begin(const ShutDoors& shut, uint32_t tick, bool recounted);
  void publish();

  const World& world_;
  const Hazards& hazards_;
  Device& device_;
  RouteView view_;
  std::deque<DynamicCostMap> cost_maps_;
  size_t informed_maps_ = 0;  ///< The cost maps after these take the unknown doors for open.
  FieldSet set_;
  std::vector<size_t> maps_of_fields_;
  /// It holds the world's field from which each field of the set was copied.
  std::vector<const FlowField*> originals_;
  std::unique_ptr<FieldSolver> solver_;
  DensityNode* shown_density_ = nullptr;
  RouteState state_;  ///< It lacks the density nodes, which the device holds.
};

}  // namespace crowdsim
