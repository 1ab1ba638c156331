// Routes across joins. The cells just beyond a join, which are off the floor, are ghosts: each takes its time and its
// arrow from the real cell at the same spot of the other sheet. That keeps the rule monotone, with one fixed point.
#pragma once
#include "sim/nav/relax.h"

namespace crowdsim {

struct Twin {
  uint32_t real;
  uint32_t ghost;

  /// The ghost's time. None leads into a cell that a shut door has left without room, which has nothing in sight.
  [[nodiscard]] CROWDSIM_SHARED static uint32_t offer(Cell real_cell, uint32_t real_time) {
    return sight_of(real_cell) == 0 ? kFar : greater(real_time, 1U);
  }
};

struct TwinView {
  const Twin* twins = nullptr;       ///< By real cell.
  const uint32_t* starts = nullptr;  ///< Per tile, and one more; null if there are no twins.
  uint32_t count = 0;

  /// Once a field's other arrows are final.
  CROWDSIM_SHARED void copy_arrow(uint32_t index, Arrow* arrows) const {
    arrows[twins[index].ghost] = arrows[twins[index].real];
  }
};

}  // namespace crowdsim
