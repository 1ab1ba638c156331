#include "sim/nav/census.h"

#include <algorithm>

namespace crowdsim {
namespace {

/// Seconds over which counts are smoothed.
constexpr float kMemory = 4;
/// A corner counts as having at least this share of a block's floor, or a sliver would seem packed.
constexpr float kLeastFloor = 0.3F;

}  // namespace

CensusGrid::CensusGrid(const Plan& plan, const Raster& raster, const Terrain& terrain) {
  const int cell_bits = raster.grid().tiles().view().cell_bits;
  block_bits_ = std::max(kLatticeBits - cell_bits, 1);  // 1 m, or two cells
  corners_ = {plan.extent(), cell_bits + block_bits_};
  const int32_t side = 1 << block_bits_;
  const GridView grid = raster.grid().view();

  // Each block gives its floor to its corners as if it were all at its centroid.
  std::vector<float> floors;
  const auto add_block = [&](uint32_t first) {
    int32_t count = 0;
    Point sum;
    for (int32_t y = 0; y < side; ++y) {
      for (int32_t x = 0; x < side; ++x) {
        const int32_t fits = links_of(terrain.cells[first + index_in_tile({x, y})]) != 0 ? 1 : 0;
        count += fits;
        sum = {sum.x + x * fits, sum.y + y * fits};
      }
    }
    if (count == 0) return;
    const Vec centroid = (Vec{to_float(sum.x), to_float(sum.y)} * (1 / to_float(count)) + Vec{0.5F, 0.5F}) * (1 / to_float(side));
    const Point at = grid.coordinates(first);
    for (int32_t i = 0; i < 4; ++i) {
      const uint32_t corner = corners_.add((at.x >> block_bits_) + i % 2, (at.y >> block_bits_) + i / 2);
      floors.resize(corners_.cells());
      floors[corner] += to_float(count) * corner_weight(i, centroid);
    }
  };
  for (uint32_t tile = 0; tile < grid.tiles; ++tile) {
    for (int32_t y = 0; y < kTileSide; y += side) {
      for (int32_t x = 0; x < kTileSide; x += side) add_block(tile * kTileCells + index_in_tile({x, y}));
    }
  }
  const float cell_area = raster.cell_size() * raster.cell_size();
  for (const float floor : floors)
    per_area_.push_back(1 / (std::max(floor, kLeastFloor * to_float(side * side)) * cell_area * Throng::kPerson));
}

CongestionView CensusGrid::view(Storage& place, size_t route_cells, float seconds) const {
  const uint32_t count = corners_.cells();
  return {corners_.view(place),
          block_bits_,
          count,
          place(per_area_),
          seconds / (seconds + kMemory),
          place.allocate<Throng>(count),
          place.allocate<Throng>(count),
          place.allocate<Toll>(route_cells)};
}

}  // namespace crowdsim
