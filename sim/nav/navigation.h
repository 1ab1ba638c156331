#pragma once
#include <optional>

#include "sim/nav/cost_map.h"
#include "sim/nav/device.h"
#include "sim/nav/routes.h"

namespace crowdsim {

/// Goals with equal exits and radius share a field.
struct GoalKey {
  std::vector<uint32_t> targets;  ///< Ascending; empty for a fixed direction.
  int32_t radius = 0;             ///< Of the body that the routes must fit, in kRadiusUnit.
  std::pair<float, float> direction{};
  uint32_t state = 0;

  bool operator==(const GoalKey&) const = default;
};

/// The travel time from every cell to the nearest exit of a goal, and the way down it.
struct FlowField {
  uint32_t goal = 0;  ///< The first that follows it.
  uint32_t cost_map = 0;
  std::vector<uint32_t> sources{};  ///< The tiles that hold or touch an exit.
  std::vector<uint32_t> times{};    ///< In kCellCost per cell of open floor.
  std::vector<FlowDirection> directions{};
};

/// The side of a route cell, in metres.
double route_cell_for(const Scenario& scenario, const Plan& plan, const std::vector<GoalKey>& goals);

/// The routes through the plan with every door open and nobody in the way. A Router keeps copies of them up to date.
class Navigation {
 public:
  Navigation() = default;
  /// Throws InputError.
  Navigation(const Scenario& scenario, const Plan& plan, const std::vector<Region>& zones,
             const std::vector<Region>& targets, const std::vector<GoalKey>& goals, Device& device);

  [[nodiscard]] bool reaches(uint32_t goal, Point p) const;
  /// The rest of the way in metres of open floor; nothing off the routes. For a fixed direction, it falls by the
  /// distance walked that way.
  [[nodiscard]] std::optional<double> way_left(uint32_t goal, Point p) const;
  [[nodiscard]] Vec heading(uint32_t goal, Point p) const;

  /// Null if no field or zone needs one.
  [[nodiscard]] const Raster* raster() const { return raster_ ? &*raster_ : nullptr; }
  [[nodiscard]] double cell_size() const { return raster_ ? raster_->cell_size() : 0; }
  [[nodiscard]] const std::vector<CostMap>& cost_maps() const { return cost_maps_; }
  [[nodiscard]] const std::vector<FlowField>& fields() const { return fields_; }
  /// Null for a goal that has none.
  [[nodiscard]] const FlowField* field_of(uint32_t goal) const;
  [[nodiscard]] size_t field_bytes() const;

  /// Without their arrows.
  [[nodiscard]] const std::vector<Goal>& goals() const { return goals_; }
  /// Without its goals.
  [[nodiscard]] RouteView view(Arena& memory) const;

 private:
  void solve(const WallView& walls, const std::vector<Region>& targets, const std::vector<GoalKey>& goals,
             Device& device);

  std::optional<Raster> raster_;
  std::vector<CostMap> cost_maps_;  ///< One for each radius.
  std::vector<FlowField> fields_;   ///< In the order of their goals.
  std::vector<Goal> goals_;
  std::vector<uint32_t> field_indices_;  ///< Per goal, or kNone.
  std::vector<uint32_t> goal_targets_;
  std::vector<Outline> outlines_;
  std::vector<Segment> edges_;
};

}  // namespace crowdsim
