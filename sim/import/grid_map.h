// These are the grid maps and query lists of the Moving AI pathfinding benchmarks.
#pragma once
#include <string>
#include <string_view>

#include "sim/nav/device.h"
#include "sim/nav/route_grid.h"

namespace crowdsim {

/// A grid map says what each cell is. The top left cell is (0, 0).
struct GridMap {
  enum class Ground : uint8_t { kBlocked, kLand, kWater };

  /// Parses a .map file. It throws InputError, which names `file` and the line.
  GridMap(std::string_view text, const std::string& file);

  [[nodiscard]] Ground at(int32_t x, int32_t y) const {
    return x < 0 || y < 0 || x >= width || y >= height ? Ground::kBlocked : cells[static_cast<size_t>(y) * width + x];
  }
  /// Returns the land as a plan, in cells of 1 m, with the bottom left corner at (0, 0).
  [[nodiscard]] std::string wkt() const;

  int32_t width = 0;
  int32_t height = 0;
  std::vector<Ground> cells;
};

/// This is a grid map's cost map, which a search reads. Land links to land and water to water, and no corner is cut.
struct GridCostMap {
  explicit GridCostMap(const GridMap& map);

  /// Returns the index of a cell, or kNone if it is blocked.
  [[nodiscard]] uint32_t cell(Point at) const;
  PathResults search(Device& device, const std::vector<PathQuery>& queries, bool with_corners) const {
    return device.search({grid.view(device), device(cells)}, queries, with_corners);
  }

  RouteGrid grid;
  std::vector<Cell> cells;
};

/// Returns the start and the goal of each row of a .scen file. It throws InputError for a bad row.
std::vector<PathQuery> parse_queries(std::string_view text, const std::string& file, const GridMap& map,
                                     const GridCostMap& cost_map);

}  // namespace crowdsim
