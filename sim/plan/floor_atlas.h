// Floors and stairs lie side by side on the lattice, each on a sheet that covers the whole plan. So walls, routes and
// the neighbour grid know nothing of floors, and nobody feels someone on another one.
#pragma once
#include "sim/core/vec.h"

namespace crowdsim {

struct FloorAtlas {
  Point size{INT32_MAX, INT32_MAX};  ///< A multiple of every cell's side.
  int32_t columns = 1;

  [[nodiscard]] CROWDSIM_HOST_DEVICE int32_t index(Point p) const { return p.y / size.y * columns + p.x / size.x; }
  [[nodiscard]] CROWDSIM_HOST_DEVICE Point corner(int32_t index) const {
    return {index % columns * size.x, index / columns * size.y};
  }
  /// The same spot of the plan on the first sheet.
  [[nodiscard]] CROWDSIM_HOST_DEVICE Point folded(Point p) const { return {p.x % size.x, p.y % size.y}; }
  /// The same on the sheet of `other`.
  [[nodiscard]] CROWDSIM_HOST_DEVICE Point beside(Point p, Point other) const {
    return shifted(folded(p), corner(index(other)));
  }
};

}  // namespace crowdsim
