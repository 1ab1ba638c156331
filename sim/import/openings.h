#pragma once
#include "sim/import/indexed_shape.h"
#include "sim/import/roles.h"

namespace crowdsim {

/// Returns the ways out of a floor that walls enclose. They are the gaps where it reaches its `outline`, but for
/// those that the drawing shows to be windows, which it notes.
std::vector<Shape> ways_out(const Shape& outline, const IndexedShape& floor, double wall_width, Roles& roles,
                            std::vector<std::string>& notes);

}  // namespace crowdsim
