// A scenario's floors and stairs, fitted to each other and laid out on the lattice.
#pragma once
#include <array>

#include "sim/geometry/region.h"
#include "sim/geometry/shape.h"
#include "sim/plan/floor_atlas.h"
#include "sim/plan/floor_links.h"

namespace crowdsim {

/// kUnitsPerMetre, for shapes.
inline constexpr double kUnitsInMetre = kUnitsPerMetre;

/// A floor or a stair.
struct Level {
  std::string name;  ///< Empty for the floor of a plan that has only one.
  Shape shape;       ///< In lattice units, on the first sheet.
  double elevation = 0;
  Point corner{};   ///< Of its sheet.
  Region region{};  ///< On its sheet.

  // Of a stair, with the lower end first.
  std::array<uint32_t, 2> floors{};
  std::array<Segment, 2> ends{};  ///< On the first sheet. Uphill is to their left.
  Slope slope{};
  Vec one_way{};

  [[nodiscard]] bool is_stair() const { return floors[0] != floors[1]; }
};

struct Levels {
  /// Throws InputError.
  explicit Levels(const Scenario& scenario);

  [[nodiscard]] Shape in_fixed(const Shape& shape) const;

  Position origin;         ///< Of the first sheet, in the user's coordinates.
  std::vector<Level> all;  ///< The floors, then the stairs.
  uint32_t floors = 0;
  FloorAtlas atlas;
  Point low{INT32_MAX, INT32_MAX};  ///< The bounding box of them all, on the first sheet.
  Point high;
  Point extent;  ///< Of all sheets, with their margins.
};

/// `shape` is in lattice units.
Region region_of(const Shape& shape, Point shift = {});

}  // namespace crowdsim
