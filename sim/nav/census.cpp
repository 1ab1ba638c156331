#include "sim/nav/census.h"

#include <tbb/parallel_for.h>

#include <algorithm>

#include "sim/nav/sight.h"

namespace crowdsim {
namespace {

/// Seconds over which counts are smoothed.
constexpr float kMemory = 3;
/// A corner counts as having at least this share of a block's floor, or a sliver would seem packed.
constexpr float kLeastFloor = 0.3F;

}  // namespace

CensusGrid::CensusGrid(const Plan& plan, const Raster& raster, const Terrain& terrain) : masks_(terrain.cells.size()) {
  const int cell_bits = raster.grid().tiles().view().cell_bits;
  block_bits_ = std::max(kLatticeBits - cell_bits, 1);         // 1 m, or two cells
  const int32_t overhang = 2 << (cell_bits + kRouteTileBits);  // of the last route tile and its far corners
  corners_ = {{plan.extent().x + overhang, plan.extent().y + overhang}, cell_bits + block_bits_};
  const int32_t side = 1 << block_bits_;
  const GridView grid = raster.grid().view();

  // A corner belongs to the floor at its anchor: itself in the open, or else the nearest cell where a body fits.
  std::vector<float> floors;
  std::vector<Point> anchors;
  const auto corner_of = [&](Point at, int32_t i) {
    return Point{(at.x >> block_bits_) + i % 2, (at.y >> block_bits_) + i / 2};
  };
  const auto offer = [&](Point corner, std::optional<Point> anchor) {
    const uint32_t index = corners_.add(corner.x, corner.y);
    floors.resize(corners_.cells());
    anchors.resize(corners_.cells());
    const Point place{corner.x << (cell_bits + block_bits_), corner.y << (cell_bits + block_bits_)};
    if (length(anchor.value_or(place) - place) < length(anchors[index] - place))
      anchors[index] = anchor.value_or(place);
    return index;
  };
  std::vector<uint32_t> by_walls;
  std::vector<uint32_t> block;
  for (uint32_t first = 0; first < masks_.size(); first += side) {
    if (place_in_tile(first).y % side != 0) continue;
    block.clear();
    for (int32_t i = 0; i < side * side; ++i)
      block.push_back(first + index_in_tile({i & (side - 1), i >> block_bits_}));
    if (std::ranges::all_of(block, [&](uint32_t cell) { return links_of(terrain.cells[cell]) == 0xFF; })) {
      for (const uint32_t cell : block) masks_[cell] = 0xF;
      for (int32_t i = 0; i < 4; ++i) {
        const uint32_t corner = offer(corner_of(grid.coordinates(first), i), {});
        floors[corner] += to_float(side * side) / 4;
      }
      continue;
    }
    for (const uint32_t cell : block) {
      if (terrain.cells[cell] != 0) by_walls.push_back(cell);
      if (links_of(terrain.cells[cell]) != 0)
        offer(corner_of(stepped(grid.coordinates(cell), {side / 2, side / 2}), 0), raster.centre(cell));
    }
  }

  const WallView walls = plan.walls().view();
  const CongestionView layout{corners_.view(), block_bits_};
  tbb::parallel_for(size_t{0}, by_walls.size(), [&](size_t entry) {
    const uint32_t cell = by_walls[entry];
    for (int32_t i = 0; i < 4; ++i) {
      const uint32_t corner = layout.corner(grid.coordinates(cell), i);
      if (corner != kNone && anchors[corner].x != 0 && clear_of_walls(walls, {raster.centre(cell), anchors[corner]}))
        masks_[cell] |= 1U << i;
    }
  });
  for (const uint32_t cell : by_walls) {
    const Point at = grid.coordinates(cell);
    for (int32_t i = 0; i < 4; ++i) {
      if (links_of(terrain.cells[cell]) != 0 && (masks_[cell] >> i & 1) != 0)
        floors[layout.corner(at, i)] += layout.weight(at, masks_[cell], i);
    }
  }
  const float cell_area = raster.cell_size() * raster.cell_size();
  for (const float floor : floors)
    per_area_.push_back(1 / (std::max(floor, kLeastFloor * to_float(side * side)) * cell_area * Throng::kPerson));
}

CongestionView CensusGrid::view(Storage& place, const TileView<kRouteTileBits>& cells, float seconds) const {
  const uint32_t count = corners_.cells();
  return {corners_.view(place),
          block_bits_,
          cells,
          place(masks_),
          count,
          place(per_area_),
          seconds / (seconds + kMemory),
          place.allocate<Throng>(count),
          place.allocate<Throng>(count),
          place.allocate<Toll>(masks_.size())};
}

}  // namespace crowdsim
