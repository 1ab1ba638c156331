#include "sim/nav/density_grid.h"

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

/// A corner belongs to the floor at its anchor: itself in the open, or else the nearest cell where a body fits.
struct CensusGrid::Survey {
  const Raster& raster;
  const Terrain& terrain;
  std::vector<float> floors{};       ///< Per corner, in cells.
  std::vector<Point> anchors{};      ///< Per corner; (0, 0) if it has none.
  std::vector<uint32_t> by_walls{};  ///< The cells of blocks that are not wholly open.
};

CensusGrid::CensusGrid(const Plan& plan, const Raster& raster, const Terrain& terrain) : masks_(terrain.cells.size()) {
  const int cell_bits = raster.grid().tiles().view().cell_bits;
  block_bits_ = std::max(kLatticeBits - cell_bits, 1);         // 1 m, or two cells
  const int32_t overhang = 2 << (cell_bits + kRouteTileBits);  // of the last route tile and its far corners
  corners_ = {{plan.extent().x + overhang, plan.extent().y + overhang}, cell_bits + block_bits_};
  const int32_t side = 1 << block_bits_;
  Survey survey{raster, terrain};
  for (uint32_t first = 0; first < masks_.size(); first += side) {
    if (place_in_tile(first).y % side == 0) add_block(first, survey);
  }
  look_round_walls(plan.walls().view(), survey);
  const float cell_area = raster.cell_size() * raster.cell_size();
  for (const float floor : survey.floors)
    per_area_.push_back(1 / (std::max(floor, kLeastFloor * to_float(side * side)) * cell_area * Throng::kPerson));
}

void CensusGrid::add_block(uint32_t first, Survey& survey) {
  const int32_t side = 1 << block_bits_;
  const auto cell_of = [&](int32_t i) { return first + index_in_tile({i & (side - 1), i >> block_bits_}); };
  // To the corner nearest to `at`.
  const auto offer = [&](Point at, std::optional<Point> anchor) {
    const Point corner{(at.x + side / 2) >> block_bits_, (at.y + side / 2) >> block_bits_};
    const uint32_t index = corners_.add(corner.x, corner.y);
    survey.floors.resize(corners_.cells());
    survey.anchors.resize(corners_.cells());
    const Point place{corner.x << corners_.view().cell_bits, corner.y << corners_.view().cell_bits};
    if (length(anchor.value_or(place) - place) < length(survey.anchors[index] - place))
      survey.anchors[index] = anchor.value_or(place);
    return index;
  };
  const GridView grid = survey.raster.grid().view();
  bool open = true;
  for (int32_t i = 0; i < side * side; ++i) open = open && links_of(survey.terrain.cells[cell_of(i)]) == 0xFF;
  for (int32_t i = 0; open && i < 4; ++i) {
    const uint32_t corner = offer(shifted(grid.coordinates(first), {i % 2 * side, i / 2 * side}), {});
    survey.floors[corner] += to_float(side * side) / 4;
  }
  for (int32_t i = 0; i < side * side; ++i) {
    const uint32_t cell = cell_of(i);
    if (open) {
      masks_[cell] = 0xF;
    } else if (survey.terrain.cells[cell] != 0) {
      survey.by_walls.push_back(cell);
      if (links_of(survey.terrain.cells[cell]) != 0) offer(grid.coordinates(cell), survey.raster.centre(cell));
    }
  }
}

void CensusGrid::look_round_walls(const WallView& walls, Survey& survey) {
  const GridView grid = survey.raster.grid().view();
  const CongestionView layout{corners_.view(), block_bits_};
  tbb::parallel_for(size_t{0}, survey.by_walls.size(), [&](size_t entry) {
    const uint32_t cell = survey.by_walls[entry];
    for (int32_t i = 0; i < 4; ++i) {
      const uint32_t corner = layout.corner(grid.coordinates(cell), i);
      if (corner != kNone && survey.anchors[corner].x != 0 &&
          clear_of_walls(walls, {survey.raster.centre(cell), survey.anchors[corner]}))
        masks_[cell] |= 1U << i;
    }
  });
  for (const uint32_t cell : survey.by_walls) {
    const Point at = grid.coordinates(cell);
    for (int32_t i = 0; i < 4; ++i) {
      if (links_of(survey.terrain.cells[cell]) != 0 && (masks_[cell] >> i & 1) != 0)
        survey.floors[layout.corner(at, i)] += layout.weight(at, masks_[cell], i);
    }
  }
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
