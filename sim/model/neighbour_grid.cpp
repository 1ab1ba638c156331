#include "sim/model/neighbour_grid.h"

#include <algorithm>
#include <bit>

namespace crowdsim {

NeighbourGrid make_neighbour_grid(Point extent, float range, int rows_in_range, uint64_t people, float longest_search) {
  const auto per_unit = [&](int cells_in_range) {
    return static_cast<uint32_t>(0x1p32 * cells_in_range / (static_cast<double>(range) * kUnitsPerMetre + 2));
  };
  NeighbourGrid grid{.per_y = per_unit(rows_in_range), .wrap_bits = 31};
  grid.row_height = static_cast<float>(0x1p32 / grid.per_y);
  const uint64_t rows = high_product(static_cast<uint32_t>(extent.y), grid.per_y) + 1;
  // The table holds all the rows of one search, so that they never overlap.
  const auto searched =
      static_cast<uint64_t>(2 * (longest_search + kLongestWalkPerTurn) / range * to_float(rows_in_range)) + 4;
  uint64_t columns = 0;
  uint64_t table = 0;
  // Wider columns add fewer candidates than wrapping does in an evenly thin crowd. The last width is the hash's.
  for (const int columns_in_range : {4, 2, 1, 2}) {
    grid.per_x = per_unit(columns_in_range);
    columns = static_cast<uint64_t>(grid.column(extent.x)) + 1;
    table = std::bit_ceil(std::max(2 * people, searched * columns));
    if (columns * rows > table) continue;
    grid.width = static_cast<int32_t>(columns);
    grid.cells = static_cast<int32_t>(columns * rows);
    return grid;
  }
  // Each pass round the table ends a golden fraction into a row, so that a long straight street does not wrap onto
  // itself.
  const uint64_t whole_rows = table / columns;
  grid.width = static_cast<int32_t>(static_cast<double>(table) / (static_cast<double>(whole_rows) - 0.382));
  grid.wrap_bits = std::countr_zero(table);
  grid.cells = static_cast<int32_t>(table);
  return grid;
}

}  // namespace crowdsim
