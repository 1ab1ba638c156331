#pragma once
#include <optional>

#include "render/gl.h"
#include "sim/world/plan.h"

namespace crowdsim::render {

/// Which floors are drawn, and where: one alone with the stairs that touch it, or all side by side.
class FloorLayout {
 public:
  /// Nothing shows all.
  FloorLayout(const Plan& plan, std::optional<uint32_t> floor);

  [[nodiscard]] std::optional<uint32_t> floor() const { return floor_; }
  /// Round all that is drawn. Only its corners are set.
  [[nodiscard]] const Region& box() const { return box_; }
  /// Per floor, if they are side by side: where its top left corner is drawn.
  [[nodiscard]] const std::vector<Point>& corners() const { return corners_; }

  /// Sets its uniforms of shaders/view.glsl in the current program.
  void apply(const Program& program) const;

 private:
  std::optional<uint32_t> floor_;
  Sheets sheets_;
  Region box_;
  std::vector<Point> corners_;
  Texture moves_;
};

}  // namespace crowdsim::render
