// The neighbour grid is a uniform grid by whose cells people are ordered with a counting sort. Cells are numbered row
// after row, so the neighbours of a run of sorted people form one run in each nearby row. Where the plan has far more
// cells than people, the grid becomes a spatial hash: the numbers wrap round a table that is sized by the crowd. People
// from far apart then share a cell, and fail the movement model's distance test. Results do not depend on any of this,
// so each back end picks the shape that suits it.
#pragma once
#include "sim/model/person.h"

namespace crowdsim {

/// A neighbour is at most this many columns away.
inline constexpr int kColumnsInRange = 4;

/// This maps a position to the number of its cell.
struct NeighbourGrid {
  uint32_t per_x = 0;  ///< This is 2^32 over a cell's width in fixed-point units.
  uint32_t per_y = 0;
  int32_t width = 0;      ///< The cell number grows by this much from one row to the next.
  int32_t wrap_bits = 0;  ///< Cell numbers keep this many bits.
  int32_t cells = 0;
  int32_t reach_y = 0;  ///< A neighbour is at most this many rows away.

  [[nodiscard]] CROWDSIM_HOST_DEVICE int32_t column(int32_t x) const {
    return static_cast<int32_t>(high_product(static_cast<uint32_t>(x), per_x));
  }
  [[nodiscard]] CROWDSIM_HOST_DEVICE int32_t wrapped(uint32_t number) const {
    return static_cast<int32_t>(number & ((1U << wrap_bits) - 1));
  }
  [[nodiscard]] CROWDSIM_HOST_DEVICE int32_t row(int32_t y) const {
    return static_cast<int32_t>(high_product(static_cast<uint32_t>(y), per_y));
  }
  [[nodiscard]] CROWDSIM_HOST_DEVICE int32_t cell_in(int32_t at_column, int32_t at_row) const {
    return wrapped(static_cast<uint32_t>(at_row) * static_cast<uint32_t>(width) + static_cast<uint32_t>(at_column));
  }
  [[nodiscard]] CROWDSIM_HOST_DEVICE int32_t cell(const Body& body) const {
    return cell_in(column(body.x), row(body.y));
  }
};

/// Makes a grid in which `rows_in_range` rows together are as high as `range`, which is in metres.
NeighbourGrid make_neighbour_grid(Point extent, float range, int rows_in_range, uint64_t people);

/// A run is the sorted people from `begin` up to `end`. Where cell numbers wrap, its indices go on past either end of
/// the array.
struct Run {
  int32_t begin = 0;
  int32_t end = 0;
};

/// This holds everyone in the order of their cells, and answers fixed-radius neighbour queries.
struct SortedCrowd {
  NeighbourGrid grid;
  const uint32_t* starts = nullptr;  ///< Cell i holds the people from starts[i] up to starts[i + 1].
  const Body* bodies = nullptr;
  int32_t count = 0;

  [[nodiscard]] CROWDSIM_HOST_DEVICE int32_t start(int32_t cell) const {
    return static_cast<int32_t>(starts[grid.wrapped(static_cast<uint32_t>(cell))]) + (cell >> grid.wrap_bits) * count;
  }
  /// Returns the people in cells `first` to `last`, both included.
  [[nodiscard]] CROWDSIM_HOST_DEVICE Run run(int32_t first, int32_t last) const {
    return {start(first), start(last + 1)};
  }
  /// Returns the people `row` rows away who may be neighbours of anyone in cells `first` to `last`.
  [[nodiscard]] CROWDSIM_HOST_DEVICE Run run_beside(int32_t first, int32_t last, int32_t row) const {
    return run(first + row * grid.width - kColumnsInRange, last + row * grid.width + kColumnsInRange);
  }
  [[nodiscard]] CROWDSIM_HOST_DEVICE int32_t index(int32_t unwrapped) const {
    return unwrapped < 0 ? unwrapped + count : unwrapped >= count ? unwrapped - count : unwrapped;
  }

  /// Calls visit(bodies, count) for each part of the run that is contiguous in memory.
  template <class Visit>
  CROWDSIM_HOST_DEVICE void for_each_span(Run people, Visit&& visit) const {
    while (people.begin < people.end) {
      const int32_t unbroken = minimum(people.end - people.begin, count - index(people.begin));
      visit(bodies + index(people.begin), unbroken);
      people.begin += unbroken;
    }
  }

  template <class Visit>
  CROWDSIM_HOST_DEVICE void for_each_in(Run people, Visit&& visit) const {
    for_each_span(people, [&](const Body* body, int32_t size) __attribute__((always_inline)) {
#ifdef __CUDA_ARCH__
#pragma unroll 1
#endif
      for (const Body* stop = body + size; body != stop; ++body) visit(*body);
    });
  }

  /// Calls visit(body) exactly once for each person whose centre is within `range` metres of `p`. The range may exceed
  /// the one for which the grid was made.
  template <class Visit>
  CROWDSIM_HOST_DEVICE void for_each_within(Point p, float range, Visit&& visit) const {
    const auto reach = static_cast<int32_t>(range * kUnitsPerMetre) + 2;
    const int32_t first = grid.column(p.x - reach);
    const int32_t more = grid.column(p.x + reach) - first;
    for (int32_t row = grid.row(p.y - reach); row <= grid.row(p.y + reach); ++row) {
      const int32_t cell = grid.cell_in(first, row);
      for_each_in(run(cell, cell + more), [&](const Body& body) {
        const Vec to = position_of(body) - p;
        if (dot(to, to) < range * range && grid.row(body.y) == row) visit(body);
      });
    }
  }

  /// Calls visit(run) for runs that hold, exactly once, each possible neighbour of those in cells `first` to `last`.
  template <class Visit>
  CROWDSIM_HOST_DEVICE void for_each_run_near(int32_t first, int32_t last, Visit&& visit) const {
    int32_t visited = run_beside(first, last, -grid.reach_y).begin;
    const int32_t full_circle = visited + count;
    for (int32_t row = -grid.reach_y; row <= grid.reach_y; ++row) {
      const Run near = run_beside(first, last, row);
      visit(Run{maximum(near.begin, visited), minimum(near.end, full_circle)});
      visited = near.end;
    }
  }

  template <class Visit>
  CROWDSIM_HOST_DEVICE void for_each_near(int32_t cell, Visit&& visit) const {
    for_each_run_near(cell, cell, [&](Run near) __attribute__((always_inline)) { for_each_in(near, visit); });
  }
};

}  // namespace crowdsim
