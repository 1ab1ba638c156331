// The grid maps and query lists of the Moving AI benchmarks.
#pragma once
#include <string>
#include <string_view>

#include "sim/nav/device.h"
#include "sim/nav/route_grid.h"

namespace crowdsim {

/// (0, 0) is the top left cell.
struct GridMap {
  enum class Ground : uint8_t { kBlocked, kLand, kWater };

  /// `file` names the text in messages. Throws InputError.
  GridMap(std::string_view text, const std::string& file);

  [[nodiscard]] Ground at(int32_t x, int32_t y) const {
    return x < 0 || y < 0 || x >= width || y >= height ? Ground::kBlocked : cells[static_cast<size_t>(y) * width + x];
  }
  /// The land as a plan, in cells of 1 m, with the bottom left corner at (0, 0).
  [[nodiscard]] std::string wkt() const;

  int32_t width = 0;
  int32_t height = 0;
  std::vector<Ground> cells;
};

/// A map in the form that a search reads. Land is linked to land and water to water, and no corner is cut.
struct GridCostMap {
  explicit GridCostMap(const GridMap& map);

  /// kNone for a blocked cell.
  [[nodiscard]] uint32_t cell(Point at) const;
  Answers search(Device& device, const std::vector<Query>& queries, bool with_corners) const {
    return device.search({grid.view(device), device(cells)}, queries, with_corners);
  }

  RouteGrid grid;
  std::vector<Cell> cells;
};

/// The start and the goal of each row of a .scen file. Throws InputError.
std::vector<Query> parse_queries(std::string_view text, const std::string& file, const GridMap& map,
                                 const GridCostMap& cost_map);

}  // namespace crowdsim
