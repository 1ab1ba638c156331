#pragma once
#include "render/camera.h"
#include "render/gl.h"
#include "render/style.h"
#include "sim/plan/plan.h"

namespace crowdsim::render {

/// Which floors are drawn, and where: one alone with the stairs that touch it, or all of them, which lie side by side
/// in the plan view and are stacked in 3D. The plan must outlive it.
class FloorLayout {
 public:
  FloorLayout(const Plan& plan, const Style& style, bool in_3d);

  [[nodiscard]] bool suits(const Style& style, bool in_3d) const;
  /// Round all that is drawn.
  [[nodiscard]] const Box& box() const { return box_; }
  /// The outermost corners of what is drawn.
  [[nodiscard]] std::vector<glm::dvec3> outline() const;
  /// The factor on heights that is in use.
  [[nodiscard]] double spread() const { return spread_; }
  /// Where a point of the lattice is drawn; nothing if it is hidden.
  [[nodiscard]] std::optional<glm::dvec3> place(Point p) const;
  /// The point that is drawn at a place: of the one floor shown, of the one that lies there, or else of the first.
  [[nodiscard]] Point point_at(glm::dvec2 place) const;

  /// Sets the view of shaders/view.glsl.
  void bind(const Camera& camera) const;

 private:
  [[nodiscard]] double height_of(uint32_t floor) const;
  [[nodiscard]] Point offset_of(uint32_t floor) const;
  [[nodiscard]] bool shows(const Level& level) const;
  void upload_atlas() const;

  const Plan& plan_;
  std::optional<uint32_t> floor_;
  std::optional<float> wanted_spread_;
  bool in_3d_;
  double spread_ = 0;
  int32_t columns_ = 1;
  Point pitch_;  ///< From floor to floor, if they lie side by side.
  Box box_;
  Buffer view_;
  Buffer atlas_;
  Buffer stairs_;
};

}  // namespace crowdsim::render
