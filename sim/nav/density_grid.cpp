#include "sim/nav/density_grid.h"

#include <tbb/parallel_for.h>

#include <algorithm>

#include "sim/nav/sight.h"

namespace crowdsim {
namespace {

/// Counts are smoothed over this many seconds.
constexpr float kMemory = 3;
/// A corner counts as having at least this fraction of a block's floor, or a sliver would seem packed.
constexpr float kLeastFloor = 0.3F;

}  // namespace

/// This holds what is needed only while the grid is built. Each corner belongs to the floor at its anchor. In the open
/// that is the corner itself, and elsewhere it is the nearest cell where a body fits.
struct DensityGrid::Builder {
  const Raster& raster;
  const CostMap& cost_map;
  std::vector<float> floors{};       ///< This is each corner's floor area, in cells.
  std::vector<Point> anchors{};      ///< A corner that has no anchor holds (0, 0).
  std::vector<uint32_t> by_walls{};  ///< These are the cells of blocks that are not wholly open.
};

DensityGrid::DensityGrid(const Plan& plan, const Raster& raster, const CostMap& cost_map)
    : masks_(cost_map.cells.size()) {
  const int cell_bits = raster.grid().tiles().view().cell_bits;
  block_bits_ = std::max(kFractionBits - cell_bits, 1);  // A block is 1 m wide, but at least two cells.
  // This makes room for the last route tile and its far corners.
  const int32_t overhang = 2 << (cell_bits + kRouteTileBits);
  corners_ = {{plan.extent().x + overhang, plan.extent().y + overhang}, cell_bits + block_bits_};
  const int32_t side = 1 << block_bits_;
  Builder builder{raster, cost_map};
  for (uint32_t first = 0; first < masks_.size(); first += side) {
    if (position_in_tile(first).y % side == 0) add_block(first, builder);
  }
  look_round_walls(plan.walls().view(), builder);
  const float cell_area = raster.cell_size() * raster.cell_size();
  for (const float floor : builder.floors)
    per_area_.push_back(1 / (std::max(floor, kLeastFloor * to_float(side * side)) * cell_area * DensityNode::kPerson));
}

void DensityGrid::add_block(uint32_t first, Builder& builder) {
  const int32_t side = 1 << block_bits_;
  const auto cell_of = [&](int32_t i) { return first + index_in_tile({i & (side - 1), i >> block_bits_}); };
  // This offers an anchor to the corner that is nearest to `at`, and returns that corner.
  const auto offer = [&](Point at, std::optional<Point> anchor) {
    const Point corner{(at.x + side / 2) >> block_bits_, (at.y + side / 2) >> block_bits_};
    const uint32_t index = corners_.add(corner.x, corner.y);
    builder.floors.resize(corners_.cells());
    builder.anchors.resize(corners_.cells());
    const Point position{corner.x << corners_.view().cell_bits, corner.y << corners_.view().cell_bits};
    if (length(anchor.value_or(position) - position) < length(builder.anchors[index] - position))
      builder.anchors[index] = anchor.value_or(position);
    return index;
  };
  const GridView grid = builder.raster.grid().view();
  bool open = true;
  for (int32_t i = 0; i < side * side; ++i) open = open && links_of(builder.cost_map.cells[cell_of(i)]) == 0xFF;
  for (int32_t i = 0; open && i < 4; ++i) {
    const uint32_t corner = offer(shifted(grid.coordinates(first), {i % 2 * side, i / 2 * side}), {});
    builder.floors[corner] += to_float(side * side) / 4;
  }
  for (int32_t i = 0; i < side * side; ++i) {
    const uint32_t cell = cell_of(i);
    if (open) {
      masks_[cell] = 0xF;
    } else if (builder.cost_map.cells[cell] != 0) {
      builder.by_walls.push_back(cell);
      if (links_of(builder.cost_map.cells[cell]) != 0) offer(grid.coordinates(cell), builder.raster.centre(cell));
    }
  }
}

void DensityGrid::look_round_walls(const WallView& walls, Builder& builder) {
  const GridView grid = builder.raster.grid().view();
  const CongestionView layout{corners_.view(), block_bits_};
  tbb::parallel_for(size_t{0}, builder.by_walls.size(), [&](size_t entry) {
    const uint32_t cell = builder.by_walls[entry];
    for (int32_t i = 0; i < 4; ++i) {
      const uint32_t corner = layout.corner(grid.coordinates(cell), i);
      if (corner != kNone && builder.anchors[corner].x != 0 &&
          clear_of_walls(walls, {builder.raster.centre(cell), builder.anchors[corner]}))
        masks_[cell] |= 1U << i;
    }
  });
  for (const uint32_t cell : builder.by_walls) {
    const Point at = grid.coordinates(cell);
    for (int32_t i = 0; i < 4; ++i) {
      if (links_of(builder.cost_map.cells[cell]) != 0 && (masks_[cell] >> i & 1) != 0)
        builder.floors[layout.corner(at, i)] += layout.weight(at, masks_[cell], i);
    }
  }
}

CongestionView DensityGrid::view(Arena& memory, const TileView<kRouteTileBits>& cells, float seconds) const {
  const uint32_t count = corners_.cells();
  return {corners_.view(memory),
          block_bits_,
          cells,
          memory(masks_),
          count,
          memory(per_area_),
          seconds / (seconds + kMemory),
          memory.allocate<DensityNode>(count),
          memory.allocate<DensityNode>(count),
          memory.allocate<CongestionCost>(masks_.size())};
}

}  // namespace crowdsim
