#pragma once
#include <deque>

#include "sim/backend/hazards.h"
#include "sim/nav/device.h"
#include "sim/nav/route_state.h"

namespace crowdsim {

/// Keeps the fields up to date with doors, hazards and crowds. A job takes the conditions at one step, and its fields
/// are shown a fixed number of steps later; a back end spreads the work over the steps between as it likes.
class FlowFieldUpdater {
 public:
  /// All but the state must outlive it.
  FlowFieldUpdater(const World& world, const Hazards& hazards, const RouteState& state, Device& device);

  [[nodiscard]] const RouteView& view() const { return view_; }
  /// Whether any field can change.
  [[nodiscard]] bool live() const { return solver_ != nullptr; }
  [[nodiscard]] uint64_t visits() const { return live() ? solver_->visits() : 0; }

  /// Of the routes that someone of this goal is shown, with the doors, hazards and, if `dynamic_field`, the jams of the
  /// moment. Empty for a goal that has no field.
  [[nodiscard]] std::vector<FlowDirection> directions_of(uint32_t goal, bool dynamic) const;
  /// Nothing while they are being solved.
  [[nodiscard]] std::optional<std::vector<uint32_t>> times_of(uint32_t goal) const;

  void before_step(const ShutDoors& shut, const CrowdView& crowd);
  [[nodiscard]] RouteState save() const;

 private:
  void add_fields(std::vector<Goal>& goals);
  void resume(const Conditions& conditions);
  void begin(const ShutDoors& shut, uint32_t tick, bool recounted);
  void publish();

  const World& world_;
  const Hazards& hazards_;
  Device& device_;
  RouteView view_;
  std::deque<DynamicCostMap> cost_maps_;
  FieldSet set_;
  std::vector<const FlowField*> originals_;  ///< Per field of the set.
  std::unique_ptr<FieldSolver> solver_;
  DensityNode* shown_density_ = nullptr;
  RouteState state_;  ///< Without the throngs, which the processor holds.
};

}  // namespace crowdsim
