#pragma once
#include "sim/nav/congestion.h"
#include "sim/nav/cost_map.h"

namespace crowdsim {

/// The grid on which people are counted. Owns the fixed arrays behind a CongestionView.
class CensusGrid {
 public:
  CensusGrid() = default;
  CensusGrid(const Plan& plan, const Raster& raster, const Terrain& terrain);

  /// Allocates the arrays that change. `cells` is in `place` already, and `seconds` pass between two counts.
  [[nodiscard]] CongestionView view(Storage& place, const TileView<kRouteTileBits>& cells, float seconds) const;

 private:
  struct Survey;
  void add_block(uint32_t first, Survey& survey);
  void look_round_walls(const WallView& walls, Survey& survey);

  int32_t block_bits_ = 0;
  Tiles<kThrongTileBits> corners_;
  std::vector<uint8_t> masks_;
  std::vector<float> per_area_;
};

}  // namespace crowdsim
