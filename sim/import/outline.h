// These functions find what a drawing's walls surround.
#pragma once
#include <optional>

#include "sim/geometry/shape.h"

namespace crowdsim {

/// Lines that miss each other by less than this many metres were meant to meet.
inline constexpr double kSlip = 0.25;
/// Rounding leaves slivers of floor along the outside of a wall. They are thinner than this.
inline constexpr double kHair = 0.001;

/// Returns the union of the shapes with its holes filled.
Shape filled_union(const std::vector<Shape>& shapes);

/// Returns the polygons that are left of `outline` without the blocks, the largest first. Each block is one polygon,
/// and none overlaps another.
std::vector<Shape> parts_outside(const Shape& outline, const std::vector<Shape>& blocks);

/// Returns all that the barrier surrounds once its gaps are closed, the barrier included. Without `gap`, it closes as
/// wide ones as it needs to, and notes that.
Shape enclosed_by(const std::vector<Shape>& barrier, std::optional<double> gap, std::vector<std::string>& notes);

}  // namespace crowdsim
