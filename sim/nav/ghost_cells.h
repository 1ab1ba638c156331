// Routes across joins. The cells just beyond a join, which are off the floor, are ghosts: each takes its time and its
// arrow from the real cell at the same spot of the other sheet. That keeps the rule monotone, with one fixed point.
#pragma once
#include "sim/nav/relax.h"

namespace crowdsim {

struct GhostLink {
  uint32_t real;
  uint32_t ghost;

  /// The ghost's time. None leads into a cell that a shut door has left without room, which has nothing in sight.
  [[nodiscard]] CROWDSIM_HOST_DEVICE static uint32_t offer(Cell real_cell, uint32_t real_time) {
    return sight_of(real_cell) == 0 ? kFar : maximum(real_time, 1U);
  }
};

struct GhostView {
  const GhostLink* ghost_links = nullptr;  ///< By real cell.
  const uint32_t* starts = nullptr;        ///< Per tile, and one more; null if there are no twins.
  uint32_t count = 0;

  /// Once a field's other arrows are final.
  CROWDSIM_HOST_DEVICE void copy_direction(uint32_t index, FlowDirection* directions) const {
    directions[ghost_links[index].ghost] = directions[ghost_links[index].real];
  }
};

}  // namespace crowdsim
