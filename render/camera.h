#pragma once
#include <array>
#include <glm/glm.hpp>
#include <optional>
#include <vector>

#include "sim/core/vec.h"

namespace crowdsim::render {

inline glm::dvec2 in_metres(Point p) { return glm::dvec2(p.x, p.y) / double{kUnitsPerMetre}; }
/// The nearest point of the lattice.
Point in_fixed(glm::dvec2 place);

struct Box {
  glm::dvec3 low{0};
  glm::dvec3 high{0};

  [[nodiscard]] glm::dvec3 corner(int i) const { return glm::mix(low, high, glm::bvec3(i & 1, i & 2, i & 4)); }
};

/// The four sides of what a camera sees.
struct Frustum {
  std::array<glm::dvec4, 4> sides;  ///< Planes, positive inside.

  /// False only if all of it is out of view.
  [[nodiscard]] bool may_hold(const Box& box) const;
};

/// The plan view from straight above, or the 3D view that orbits a target. Places are in metres from the lattice's
/// origin; pixels count from the bottom left.
class Camera {
 public:
  /// The middle of the view is that of the part to the right of the first `covered` pixels.
  void resize(glm::ivec2 pixels, double covered = 0);
  /// Shows all these places, which `box` holds.
  void fit(const std::vector<glm::dvec3>& places, const Box& box);
  /// Centres `place`, with `width` metres across the view there.
  void look_at(glm::dvec3 place, double width);
  void move_to(glm::dvec3 place);
  /// Of the eye from the target in 3D, in metres.
  void set_distance(double metres) { set_scale(focal() / metres); }
  void pan(glm::dvec2 pixels);
  /// Keeps the place under `pixel` where it is.
  void zoom(double factor, glm::dvec2 pixel);
  /// In degrees: clockwise from north, and down from the horizon.
  void set_angles(glm::dvec2 angles);

  /// On the level of the target. Nothing above the horizon.
  [[nodiscard]] std::optional<glm::dvec2> place_at(glm::dvec2 pixel) const;
  /// Nothing behind the eye.
  [[nodiscard]] std::optional<glm::dvec2> pixel_of(glm::dvec3 place) const;
  [[nodiscard]] Frustum frustum() const;
  [[nodiscard]] glm::ivec2 pixels() const { return pixels_; }
  [[nodiscard]] glm::dvec3 target() const { return target_; }
  [[nodiscard]] glm::dvec2 angles() const { return angles_; }
  /// At the target.
  [[nodiscard]] double pixels_per_metre() const { return scale_; }
  /// At one metre from the eye, or anywhere in the plan view.
  [[nodiscard]] double focal() const;
  [[nodiscard]] glm::dvec3 eye() const;
  /// From metres counted from `origin`.
  [[nodiscard]] glm::dmat4 to_clip(glm::dvec2 origin) const;

  bool in_3d = false;

 private:
  void set_scale(double pixels_per_metre);
  [[nodiscard]] glm::dvec3 forward() const;
  [[nodiscard]] glm::dvec3 right() const;
  [[nodiscard]] glm::dvec2 middle() const { return (glm::dvec2(pixels_) + glm::dvec2(covered_, 0)) / 2.0; }

  glm::ivec2 pixels_{1};
  double covered_ = 0;
  glm::dvec3 target_{0};
  glm::dvec2 angles_{25, 35};
  double scale_ = 1;
};

}  // namespace crowdsim::render
