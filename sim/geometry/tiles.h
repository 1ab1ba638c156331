// A square grid that stores only the tiles in use, so that memory follows the walkable area and not its bounding box.
#pragma once
#include <vector>

#include "sim/core/none.h"
#include "sim/core/vec.h"

namespace crowdsim {

/// Maps a position to the index of its cell. Tiles have 2^kBits cells a side.
template <int kBits>
struct TileView {
  const uint32_t* directory = nullptr;  ///< Per tile of the bounding box: the index of its first cell, or kNone.
  int32_t columns = 0;
  int32_t cell_bits = 0;  ///< A cell's side is 2^cell_bits lattice units.

  static constexpr int32_t kSide = 1 << kBits;

  [[nodiscard]] CROWDSIM_HOST_DEVICE uint32_t cell(int32_t x, int32_t y) const {
    const uint32_t first = directory[(y >> kBits) * columns + (x >> kBits)];
    return first == kNone ? kNone : first + static_cast<uint32_t>(((y & (kSide - 1)) << kBits) + (x & (kSide - 1)));
  }
  [[nodiscard]] CROWDSIM_HOST_DEVICE uint32_t cell_at(Point p) const {
    return cell(p.x >> cell_bits, p.y >> cell_bits);
  }
  [[nodiscard]] CROWDSIM_HOST_DEVICE Point centre(int32_t x, int32_t y) const {
    return {(x << cell_bits) + (1 << (cell_bits - 1)), (y << cell_bits) + (1 << (cell_bits - 1))};
  }
};

template <int kBits>
class Tiles {
 public:
  static constexpr uint32_t kCellsPerTile = 1U << (2 * kBits);

  Tiles() = default;
  /// Covers the lattice from 0 to `extent`.
  Tiles(Point extent, int cell_bits)
      : cell_bits_(cell_bits),
        columns_((extent.x >> (cell_bits + kBits)) + 1),
        directory_(static_cast<size_t>(columns_) * static_cast<size_t>((extent.y >> (cell_bits + kBits)) + 1), kNone) {}

  /// Stores the tile of cell (x, y) if it is new, and returns the cell's index.
  uint32_t add(int32_t x, int32_t y) {
    uint32_t& first = directory_[static_cast<size_t>(y >> kBits) * columns_ + (x >> kBits)];
    if (first == kNone) {
      first = cells();
      corners_.push_back({x >> kBits << kBits, y >> kBits << kBits});
    }
    return view().cell(x, y);
  }

  /// The index of cell (x, y), which may be out of bounds; kNone if it is not stored.
  [[nodiscard]] uint32_t find(int32_t x, int32_t y) const {
    const bool inside = x >= 0 && y >= 0 && x >> kBits < columns_ && y >> kBits < std::ssize(directory_) / columns_;
    return inside ? view().cell(x, y) : kNone;
  }
  /// Per tile: the column and row of its first cell.
  [[nodiscard]] const std::vector<Point>& corners() const { return corners_; }
  [[nodiscard]] uint32_t cells() const { return static_cast<uint32_t>(corners_.size()) * kCellsPerTile; }
  /// The column and row of a cell.
  [[nodiscard]] Point coordinates(uint32_t cell) const {
    const Point corner = corners_[cell / kCellsPerTile];
    const auto within = static_cast<int32_t>(cell % kCellsPerTile);
    return {corner.x + within % (1 << kBits), corner.y + (within >> kBits)};
  }

  [[nodiscard]] TileView<kBits> view() const { return {directory_.data(), columns_, cell_bits_}; }
  /// `memory` takes a vector and returns where a back end will find its elements.
  template <class Memory>
  [[nodiscard]] TileView<kBits> view(Memory& memory) const {
    return {memory(directory_), columns_, cell_bits_};
  }

 private:
  int32_t cell_bits_ = 0;
  int32_t columns_ = 0;
  std::vector<uint32_t> directory_;
  std::vector<Point> corners_;
};

/// The `memory` of code that runs on the host.
struct InPlace {
  template <class T>
  const T* operator()(const std::vector<T>& elements) const {
    return elements.data();
  }
};

}  // namespace crowdsim
