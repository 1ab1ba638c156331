// The floor atlas packs floors and stairs side by side into one plane, as a texture atlas packs images. Each lies on a
// sheet that is as large as the whole plan. Walls, flow fields and the neighbour grid therefore know nothing of floors,
// and nobody feels someone on another one.
#pragma once
#include "sim/core/vec.h"

namespace crowdsim {

/// This gives the layout of the sheets, which lie in rows of `columns`.
struct FloorAtlas {
  Point size{INT32_MAX, INT32_MAX};  ///< A sheet's size is a multiple of the side of every grid's cells.
  int32_t columns = 1;

  [[nodiscard]] CROWDSIM_HOST_DEVICE int32_t index(Point p) const { return p.y / size.y * columns + p.x / size.x; }
  [[nodiscard]] CROWDSIM_HOST_DEVICE Point corner(int32_t index) const {
    return {index % columns * size.x, index / columns * size.y};
  }
  /// Returns the same spot of the plan on the first sheet.
  [[nodiscard]] CROWDSIM_HOST_DEVICE Point folded(Point p) const { return {p.x % size.x, p.y % size.y}; }
  /// Returns the same spot of the plan on the sheet that holds `other`.
  [[nodiscard]] CROWDSIM_HOST_DEVICE Point beside(Point p, Point other) const {
    return shifted(folded(p), corner(index(other)));
  }
};

}  // namespace crowdsim
