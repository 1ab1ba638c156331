#pragma once
#include <compare>
#include <optional>

#include "sim/nav/field.h"

namespace crowdsim {

/// People with equal keys share a field.
struct GoalKey {
  std::vector<uint32_t> exits;  ///< Ascending; empty for a fixed direction.
  int32_t radius = 0;           ///< Of the body that the routes must fit, in kRadiusUnit.
  std::pair<float, float> direction{};

  bool operator==(const GoalKey&) const = default;
};

/// Owns the arrays behind a RouteView.
class Navigation {
 public:
  Navigation() = default;
  /// `cell` is the side of a cell in metres; without it, the finest that keeps the fields within a fixed budget.
  Navigation(const Plan& plan, const std::vector<Region>& exits, const std::vector<GoalKey>& goals,
             std::optional<double> cell);

  /// The rest of the way in metres of open floor; nothing if there is no route. For a fixed direction, it falls by
  /// the distance walked that way.
  [[nodiscard]] std::optional<double> way_left(uint32_t goal, Point p) const;

  [[nodiscard]] Vec heading(uint32_t goal, Point p) const;

  /// 0 if nobody needs a field.
  [[nodiscard]] double cell_size() const { return raster_ ? raster_->cell_size() : 0; }
  [[nodiscard]] size_t field_bytes() const;

  /// `place` must copy the goals: they hold pointers for its back end, and live only during this call.
  template <class Place>
  [[nodiscard]] RouteView view(Place& place) const {
    std::vector<Goal> goals = goals_;
    for (size_t i = 0; i < goals.size(); ++i) {
      if (goals[i].exits > 0) goals[i].arrows = place(fields_[i].arrows);
    }
    return {raster_ ? raster_->tiles().view(place) : TileView<kRouteTileBits>{}, place.copy(goals), place(goal_exits_),
            place(outlines_), place(edges_)};
  }

  static constexpr double kFinestCell = 0.125;

 private:
  std::optional<Raster> raster_;
  std::vector<Goal> goals_;
  std::vector<Field> fields_;
  std::vector<uint32_t> goal_exits_;
  std::vector<Outline> outlines_;
  std::vector<Segment> edges_;
};

}  // namespace crowdsim
