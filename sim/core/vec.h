#pragma once
#include "sim/core/exact.h"

namespace crowdsim {

/// Positions lie on a lattice of 2^-16 m (15 um), counted from the plan's own origin. Differences are exact
/// everywhere, where float coordinates would move in steps of 0.5 mm at 4 km.
inline constexpr int kFractionBits = 16;
inline constexpr float kUnitsPerMetre = 1 << kFractionBits;
inline constexpr float kMetresPerUnit = 1 / kUnitsPerMetre;

struct Point {
  int32_t x = 0;
  int32_t y = 0;
};

/// A short displacement, a velocity or a direction, in SI units.
struct Vec {
  float x = 0;
  float y = 0;
};

CROWDSIM_HOST_DEVICE Vec operator+(Vec a, Vec b) { return {a.x + b.x, a.y + b.y}; }
CROWDSIM_HOST_DEVICE Vec operator-(Vec a, Vec b) { return {a.x - b.x, a.y - b.y}; }
CROWDSIM_HOST_DEVICE Vec operator*(Vec a, float k) { return {a.x * k, a.y * k}; }
CROWDSIM_HOST_DEVICE float dot(Vec a, Vec b) { return mul_add(a.x, b.x, a.y * b.y); }
/// Turned anticlockwise by a right angle.
CROWDSIM_HOST_DEVICE Vec left_of(Vec a) { return {-a.y, a.x}; }
CROWDSIM_HOST_DEVICE float length(Vec a) { return square_root(dot(a, a)); }

/// The direction of `a`, or zero if it has none.
CROWDSIM_HOST_DEVICE Vec unit(Vec a) {
  const float square = dot(a, a);
  return square > 1e-12F ? a * inverse_root(square) : Vec{};
}

CROWDSIM_HOST_DEVICE Vec capped(Vec a, float limit) {
  const float square = dot(a, a);
  return square > limit * limit ? a * (limit * inverse_root(square)) : a;
}

/// In metres.
CROWDSIM_HOST_DEVICE Vec operator-(Point to, Point from) {
  return Vec{to_float(to.x - from.x), to_float(to.y - from.y)} * kMetresPerUnit;
}

/// `shift` is in metres, and under 64.
CROWDSIM_HOST_DEVICE Point operator+(Point from, Vec shift) {
  return {from.x + rounded_product(shift.x, kUnitsPerMetre), from.y + rounded_product(shift.y, kUnitsPerMetre)};
}

CROWDSIM_HOST_DEVICE Point shifted(Point p, Point by) { return {p.x + by.x, p.y + by.y}; }
/// The corners of the box round two points.
CROWDSIM_HOST_DEVICE Point least_of(Point a, Point b) { return {minimum(a.x, b.x), minimum(a.y, b.y)}; }
CROWDSIM_HOST_DEVICE Point most_of(Point a, Point b) { return {maximum(a.x, b.x), maximum(a.y, b.y)}; }

/// The high word of a 64-bit product: a division by a constant, or a hash mapped to [0, b).
CROWDSIM_HOST_DEVICE uint32_t high_product(uint32_t a, uint32_t b) {
  return static_cast<uint32_t>(static_cast<uint64_t>(a) * b >> 32);
}

}  // namespace crowdsim
