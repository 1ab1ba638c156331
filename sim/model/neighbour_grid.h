// The neighbour grid is a uniform grid by whose cells people are ordered with a counting sort. Cells are numbered row
// after row, so the neighbours of a run of sorted people form one run in each nearby row. Where the plan has far more
// cells than people, the grid becomes a spatial hash: the numbers wrap round a table that is sized by the crowd. People
// from far apart then share a cell, and fail the movement model's distance test. Results do not depend on any of this,
// so each back end picks the shape that suits it. A sort serves several steps: people keep their slots and cells, and
// searches grow by the farthest that anyone may have moved since.
#pragma once
#include "sim/model/person.h"

namespace crowdsim {

/// A search may read this many bodies past the end of a sorted crowd. Their values are never used.
inline constexpr int kBodiesBeyond = 3;

/// This maps a position to the number of its cell.
struct NeighbourGrid {
  uint32_t per_x = 0;  ///< This is 2^32 over a cell's width in fixed-point units.
  uint32_t per_y = 0;
  int32_t width = 0;      ///< The cell number grows by this much from one row to the next.
  int32_t wrap_bits = 0;  ///< Cell numbers keep this many bits.
  int32_t cells = 0;
  float row_height = 0;  ///< It is in fixed-point units.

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

/// Makes a grid in which `rows_in_range` rows together are as high as `range`, and columns are narrower. It serves
/// searches that reach up to `longest_search`. Both are in metres.
NeighbourGrid make_neighbour_grid(Point extent, float range, int rows_in_range, uint64_t people, float longest_search);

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
  float drift = 0;                ///< Nobody is more than this many metres from where they were when sorted.
  float widest = kLargestRadius;  ///< Nobody has a larger radius.

  [[nodiscard]] CROWDSIM_HOST_DEVICE int32_t start(int32_t cell) const {
    return static_cast<int32_t>(starts[grid.wrapped(static_cast<uint32_t>(cell))]) + (cell >> grid.wrap_bits) * count;
  }
  /// Returns the people in cells `first` to `last`, both included.
  [[nodiscard]] CROWDSIM_HOST_DEVICE Run run(int32_t first, int32_t last) const {
    return {start(first), start(last + 1)};
  }
  [[nodiscard]] CROWDSIM_HOST_DEVICE int32_t index(int32_t unwrapped) const {
    return unwrapped < 0 ? unwrapped + count : unwrapped >= count ? unwrapped - count : unwrapped;
  }

  /// Calls visit(first slot, count) for each part of the run that is contiguous in memory.
  template <class Visit>
  CROWDSIM_HOST_DEVICE void for_each_span(Run people, Visit&& visit) const {
    while (people.begin < people.end) {
      const int32_t unbroken = minimum(people.end - people.begin, count - index(people.begin));
      visit(index(people.begin), unbroken);
      people.begin += unbroken;
    }
  }

  /// Calls visit(first slot, count) for spans that hold, exactly once, everyone within `range` metres of `p`. They hold
  /// others too.
  template <class Visit>
  CROWDSIM_HOST_DEVICE void for_each_span_near(Point p, float range, Visit&& visit) const {
    constexpr float kRounding = 8;
    const float reach = mul_add(range + drift, kUnitsPerMetre, kRounding);
    const int32_t own = grid.row(p.y);
    const int32_t last = grid.row(p.y + static_cast<int32_t>(reach));
    const float within = static_cast<float>(to_unsigned(p.y) * grid.per_y) * 0x1p-32F;
    const float curvature = 0.499F * grid.row_height * grid.row_height / reach;
    // A parabola that encloses the circle trims each row.
    const auto run_in = [&](int32_t row) __attribute__((always_inline)) {
      const float rows_off = maximum(absolute(to_float(row - own) + 0.5F - within) - 0.5F, 0.F);
      const auto half = static_cast<int32_t>(mul_add(-rows_off * rows_off, curvature, reach));
      const int32_t first = grid.column(p.x - half);
      const int32_t cell = grid.cell_in(first, row);
      return run(cell, cell + grid.column(p.x + half) - first);
    };
    int32_t row = grid.row(p.y - static_cast<int32_t>(reach));
    // The next row's bounds are on their way from memory while this row is searched.
    for (Run next = run_in(row); row <= last;) {
      const Run now = next;
      if (++row <= last) next = run_in(row);
      for_each_span(now, visit);
    }
  }

  /// Calls visit(slot) for each person in those spans.
  template <class Visit>
  CROWDSIM_HOST_DEVICE void for_each_near(Point p, float range, Visit&& visit) const {
    for_each_span_near(p, range, [&](int32_t first, int32_t size) __attribute__((always_inline)) {
      CROWDSIM_NO_UNROLL
      for (int32_t slot = first; slot < first + size; ++slot) visit(slot);
    });
  }

  /// Calls visit(fetch(slot)) for those in the spans for whom wanted(slot, position) holds. It first tests them all,
  /// four at a time, and notes the answers as bits. It then fetches each one ahead of their visit. The threads of a
  /// GPU's warp thus wait for memory less often, and make their visits together.
  template <class Wanted, class Fetch, class Visit>
  CROWDSIM_HOST_DEVICE void for_each_wanted(Point p, float range, const Wanted& wanted, const Fetch& fetch,
                                            const Visit& visit) const {
    constexpr int32_t kPieces = 12;
    struct alignas(8) Piece {
      int32_t first;
      uint32_t bits;
    };
    Piece pieces[kPieces];  // NOLINT(modernize-avoid-c-arrays): std::array's members are host functions
    // A round takes the pieces that fit, and the next one skips those that are done.
    for (int32_t done = 0, all = 1; done < all; done += kPieces) {
      int32_t held = 0;
      all = 0;
      for_each_span_near(p, range, [&](int32_t first, int32_t size) __attribute__((always_inline)) {
        for (; size > 0; first += 32, size -= 32) {
          if (to_unsigned(all++ - done) >= kPieces) continue;
          const uint32_t bits = test_some(first, minimum(size, 32), wanted);
          if (bits != 0) pieces[held++] = {first, bits};
        }
      });
      if (held == 0) continue;
      Piece piece = pieces[--held];
      auto next = fetch(piece.first + lowest_bit(piece.bits));
      CROWDSIM_NO_UNROLL
      while (piece.bits != 0) {
        const auto now = next;
        piece.bits &= piece.bits - 1;
        if (piece.bits == 0 && held > 0) piece = pieces[--held];
        if (piece.bits != 0) next = fetch(piece.first + lowest_bit(piece.bits));
        visit(now);
      }
    }
  }

 private:
  /// Returns a bit for each of 1 to 32 slots.
  template <class Wanted>
  [[nodiscard]] CROWDSIM_HOST_DEVICE uint32_t test_some(int32_t first, int32_t size, const Wanted& wanted) const {
    constexpr int32_t kAtOnce = kBodiesBeyond + 1;
    uint32_t bits = 0;
    CROWDSIM_NO_UNROLL
    for (int32_t i = 0; i < size; i += kAtOnce) {
      const Body* some = bodies + (first + i);
      Point at[kAtOnce];  // NOLINT(modernize-avoid-c-arrays)
      for (int32_t k = 0; k < kAtOnce; ++k) at[k] = position_of(some[k]);
      uint32_t found = 0;
      for (int32_t k = 0; k < kAtOnce; ++k) found |= wanted(first + i + k, at[k]) ? 1U << k : 0;
      bits |= found << i;
    }
    return bits & ~0U >> (32 - size);
  }
};

}  // namespace crowdsim
