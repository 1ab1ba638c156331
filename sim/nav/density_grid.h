#pragma once
#include "sim/nav/congestion.h"
#include "sim/nav/cost_map.h"

namespace crowdsim {

/// The density grid is the coarse grid on which people are counted for the congestion cost. It owns the constant arrays
/// behind a CongestionView.
class DensityGrid {
 public:
  DensityGrid() = default;
  DensityGrid(const Plan& plan, const Raster& raster, const CostMap& cost_map);

  /// Makes a view, and allocates the arrays that change. `cells` must already be in `memory`, and `seconds` is the time
  /// between two counts.
  [[nodiscard]] CongestionView view(Arena& memory, const TileView<kRouteTileBits>& cells, float seconds) const;

 private:
  struct Builder;
  void add_block(uint32_t first, Builder& builder);
  void look_round_walls(const WallView& walls, Builder& builder);

  int32_t block_bits_ = 0;
  Tiles<kDensityTileBits> corners_;
  std::vector<uint8_t> masks_;
  std::vector<float> per_area_;
};

}  // namespace crowdsim
