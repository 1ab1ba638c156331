#include "sim/core/wkt_writer.h"

#include <fmt/format.h>

namespace crowdsim {

std::string ring_of(const std::vector<Position>& corners) {
  std::string ring = "(";
  for (const Position p : corners) ring += fmt::format("{:.12g} {:.12g}, ", p.x, p.y);
  return ring + fmt::format("{:.12g} {:.12g})", corners[0].x, corners[0].y);
}

std::string rectangle_ring(double left, double bottom, double right, double top) {
  return ring_of({{left, bottom}, {right, bottom}, {right, top}, {left, top}});
}

std::string rectangle(double left, double bottom, double right, double top) {
  return "POLYGON (" + rectangle_ring(left, bottom, right, top) + ")";
}

}  // namespace crowdsim
