#include "render/camera.h"

namespace crowdsim::render {
namespace {

constexpr double kLattice = kLatticePerMetre;
/// The centre stays on the lattice, so that a shader's integer differences cannot overflow.
constexpr double kFarthest = INT32_MAX / kLattice;

glm::dvec2 in_metres(Point p) { return glm::dvec2(p.x, p.y) / kLattice; }

}  // namespace

void Camera::fit(const Region& region, double covered) {
  covered = std::min(covered, pixels_.x / 2.0);
  const glm::dvec2 scales =
      glm::dvec2(pixels_.x - covered, pixels_.y) / (in_metres(region.high) - in_metres(region.low));
  set_scale(0.95 * std::min(scales.x, scales.y));
  centre_ = (in_metres(region.low) + in_metres(region.high)) / 2.0;
  pan({covered / 2, 0});
}

void Camera::look_at(Point place, double width) {
  centre_ = in_metres(place);
  set_scale(pixels_.x / width);
}

void Camera::pan(glm::dvec2 pixels) { centre_ = glm::clamp(centre_ - pixels / scale_, 0.0, kFarthest); }

void Camera::zoom(double factor, glm::dvec2 pixel) {
  const glm::dvec2 before = place_at(pixel);
  set_scale(scale_ * factor);
  pan((place_at(pixel) - before) * scale_);
}

glm::dvec2 Camera::place_at(glm::dvec2 pixel) const { return centre_ + (pixel - glm::dvec2(pixels_) / 2.0) / scale_; }

glm::dvec2 Camera::pixel_of(Point place) const {
  return (in_metres(place) - centre_) * scale_ + glm::dvec2(pixels_) / 2.0;
}

void Camera::apply(const Program& program) const {
  program.use();
  program.set("centre", glm::ivec2(centre_ * kLattice));
  program.set("pixels_per_metre", static_cast<float>(scale_));
  program.set("viewport", glm::vec2(pixels_));
}

void Camera::set_scale(double pixels_per_metre) { scale_ = glm::clamp(pixels_per_metre, 0.01, 1000.0); }

}  // namespace crowdsim::render
