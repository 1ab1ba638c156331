#pragma once
#include "sim/import/drawing.h"

namespace crowdsim {

/// Returns the polygons of the walls, solid between the two lines of each, with a doorway wherever a door lies on them.
/// `width` is that of a wall's line. Symbols open nothing, since a leaf and its swing stand in a gap already.
std::vector<Shape> with_doorways(const Shape& walls, const std::vector<Figure>& doors, double width,
                                 std::vector<std::string>& notes);

}  // namespace crowdsim
