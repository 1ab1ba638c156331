#pragma once
#include "sim/nav/raster.h"

namespace crowdsim {

/// The travel time from every cell to the nearest of some exits, and the way down it.
struct Field {
  std::vector<uint32_t> times;  ///< In kCellCost per cell of open floor; kNone where there is no route.
  std::vector<int32_t> arrows;  ///< As sim/nav/routes.h reads them.
};

Field solve_field(const Raster& raster, const Passages& passages, const std::vector<const Region*>& exits);

}  // namespace crowdsim
