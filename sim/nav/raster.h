// The plan as cells: which are walkable, what each costs, and between which a body can pass.
#pragma once
#include <array>

#include "sim/nav/routes.h"
#include "sim/world/plan.h"

namespace crowdsim {

/// The eight neighbours, anticlockwise from east. Even directions are along the axes.
inline constexpr std::array<Point, 8> kSteps{{{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}}};

/// The cost of crossing a cell of open floor.
inline constexpr uint32_t kCellCost = 4096;

/// A bit per direction of kSteps. A diagonal is set only if the whole block of four cells is linked.
using Links = uint8_t;
inline bool linked(Links links, unsigned direction) { return (links >> (direction % 8) & 1) != 0; }

/// The cells as a body of one radius finds them.
struct Passages {
  float radius = 0;
  std::vector<Links> links;
  std::vector<uint16_t> costs;
};

class Raster {
 public:
  Raster(const Plan& plan, int cell_bits);

  [[nodiscard]] const Tiles<kRouteTileBits>& tiles() const { return tiles_; }
  /// In metres.
  [[nodiscard]] float cell_size() const { return cell_size_; }
  /// Links for a body of no size: the line between the two centres meets no wall.
  [[nodiscard]] const std::vector<Links>& sight() const { return sight_; }
  [[nodiscard]] Passages passages(const WallView& walls, float radius) const;

  /// kNone if that tile is not stored.
  [[nodiscard]] uint32_t neighbour(uint32_t cell, unsigned direction) const {
    constexpr uint32_t kSide = 1U << kRouteTileBits;
    const Point step = kSteps[direction % 8];
    if (cell % kSide + step.x < kSide && cell / kSide % kSide + step.y < kSide) return cell + step.y * kSide + step.x;
    const Point at = tiles_.coordinates(cell);
    return tiles_.view().cell(at.x + step.x, at.y + step.y);
  }

  /// Calls visit(cell) for each walkable cell whose centre lies in `region`.
  void for_each_cell(const Region& region, const std::function<void(uint32_t)>& visit) const;

 private:
  [[nodiscard]] Point centre(uint32_t cell) const;
  [[nodiscard]] bool walkable(uint32_t cell) const { return cell != kNone && clearances_[cell] > 0; }
  /// `open(cell, direction)` is asked about east and north; the other six follow.
  template <class Open>
  [[nodiscard]] std::vector<Links> link(const Open& open) const;
  [[nodiscard]] std::vector<Links> with_diagonals(const std::vector<Links>& axes) const;

  Tiles<kRouteTileBits> tiles_;
  float cell_size_;
  std::vector<uint8_t> clearances_;  ///< Of the centre, in 255ths of kWallReach, rounded up; 0 outside the plan.
  std::vector<Links> sight_;
};

}  // namespace crowdsim
