#pragma once
#include <string>
#include <string_view>
#include <vector>

#include "crowdsim/scenario.h"

namespace crowdsim {

struct PlainWkt {
  std::string text;        ///< One geometry, in two dimensions and with decimal points.
  double height_span = 0;  ///< Of the Z coordinates that were dropped.
};

/// WKT as people save it: under a title, in quotes, with an SRID, Z and M coordinates, or decimal commas.
/// Throws InputError with the line, also past the limits on nesting and vertices.
PlainWkt plain_wkt(std::string_view written);

/// Whether a line of it begins with a shape.
bool holds_wkt(std::string_view text);

/// A WKT ring, with its brackets.
std::string ring_of(const std::vector<Position>& corners);
std::string rectangle_ring(double left, double bottom, double right, double top);
/// A WKT polygon.
std::string rectangle(double left, double bottom, double right, double top);

}  // namespace crowdsim
