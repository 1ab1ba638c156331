// Ghost cells carry flow fields across floor links. They are the cells just beyond a link, which are off the floor.
// Each copies its travel time and its direction from the real cell at the same spot of the other sheet. That keeps the
// update rule monotone, with one fixed point.
#pragma once
#include "sim/nav/relax.h"

namespace crowdsim {

/// This pairs a ghost cell with the real cell that it copies.
struct GhostLink {
  uint32_t real;
  uint32_t ghost;

  /// Returns the ghost's travel time. No route leads into a real cell that a shut door has left without room. Such a
  /// cell is known by having nothing in sight.
  [[nodiscard]] CROWDSIM_HOST_DEVICE static uint32_t offer(Cell real_cell, uint32_t real_time) {
    return sight_of(real_cell) == 0 ? kFar : maximum(real_time, 1U);
  }
};

/// This holds the ghost links in the form that kernels read.
struct GhostView {
  const GhostLink* ghost_links = nullptr;  ///< They are sorted by real cell.
  /// The links whose real cell is in tile i run from starts[i] up to starts[i + 1]. It is null if there are no ghost
  /// cells.
  const uint32_t* starts = nullptr;
  uint32_t count = 0;

  /// Copies a real cell's direction to its ghost. Call it once the field's other directions are final.
  CROWDSIM_HOST_DEVICE void copy_direction(uint32_t index, FlowDirection* directions) const {
    directions[ghost_links[index].ghost] = directions[ghost_links[index].real];
  }
};

}  // namespace crowdsim
