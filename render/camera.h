#pragma once
#include "render/gl.h"
#include "sim/world/region.h"

namespace crowdsim::render {

/// A view from above. Places are in metres from the lattice's origin; pixels count from the bottom left.
class Camera {
 public:
  void resize(glm::ivec2 pixels) { pixels_ = glm::max(pixels, 1); }
  /// Shows the whole of `region`, to the right of the first `covered` pixels.
  void fit(const Region& region, double covered = 0);
  /// Centres `place`, with `width` metres across the view.
  void look_at(Point place, double width);
  void pan(glm::dvec2 pixels);
  /// Keeps the place under `pixel` where it is.
  void zoom(double factor, glm::dvec2 pixel);

  [[nodiscard]] glm::dvec2 place_at(glm::dvec2 pixel) const;
  [[nodiscard]] glm::dvec2 pixel_of(Point place) const;
  [[nodiscard]] glm::ivec2 pixels() const { return pixels_; }
  [[nodiscard]] double pixels_per_metre() const { return scale_; }

  /// Makes `program` current, and sets the uniforms of shaders/view.glsl.
  void apply(const Program& program) const;

 private:
  void set_scale(double pixels_per_metre);

  glm::ivec2 pixels_{1};
  glm::dvec2 centre_{0};
  double scale_ = 1;
};

}  // namespace crowdsim::render
