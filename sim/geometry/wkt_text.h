#pragma once
#include <string>
#include <string_view>

namespace crowdsim {

/// Plain WKT is what GEOS is given to read.
struct PlainWkt {
  std::string text;        ///< It holds one geometry in two dimensions.
  double height_span = 0;  ///< The Z coordinates that were dropped span this many metres.
};

/// Takes the geometry out of WKT as people save it: under a title, in quotes, with an SRID, or with Z and M
/// coordinates. It throws InputError, with the line, past the limits and for the mistakes that GEOS would not report.
PlainWkt plain_wkt(std::string_view written);

/// Returns whether a line of the text begins with a shape.
bool holds_wkt(std::string_view text);

/// Returns the text from its first shape on, or all of it if it holds none.
std::string_view without_wkt_title(std::string_view text);

}  // namespace crowdsim
