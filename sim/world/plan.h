#pragma once
#include <optional>

#include "sim/world/shape.h"
#include "sim/world/wall_index.h"

namespace crowdsim {

/// The walkable area on the lattice, and the way between the lattice and the user's coordinates.
class Plan {
 public:
  /// Throws InputError.
  explicit Plan(const Text& wkt);

  [[nodiscard]] const Region& walkable() const { return walkable_; }
  [[nodiscard]] const WallIndex& walls() const { return walls_; }
  /// Every position, and everything within a law's range of one, lies between (0, 0) and this.
  [[nodiscard]] Point extent() const { return extent_; }
  /// The number of areas that are not connected to each other.
  [[nodiscard]] size_t parts() const { return shape_.parts(); }
  /// In the user's coordinates.
  [[nodiscard]] std::string wkt() const;

  /// Nothing for a position beyond extent().
  [[nodiscard]] std::optional<Point> to_lattice(Position p) const;
  [[nodiscard]] Position to_user(Point p) const;
  /// "(x, y)" in the user's coordinates, for messages.
  [[nodiscard]] std::string describe(Point p) const;

  /// The walkable part of an area. Throws InputError, naming `what`, if there is none.
  [[nodiscard]] Region clip(const Text& wkt, const std::string& what) const;
  /// The same for an exit. One that is too thin for a centre to get into is widened until a body of `radius` can.
  [[nodiscard]] Region clip_exit(const Text& wkt, const std::string& what, double radius) const;

 private:
  Plan(const Shape& shape, const std::string& place);
  [[nodiscard]] Shape on_lattice(const Shape& shape) const;
  [[nodiscard]] Shape walkable_part(const Text& wkt, const std::string& what) const;

  Position origin_;
  Shape shape_;  ///< In lattice units.
  Region walkable_;
  Point extent_;
  WallIndex walls_;
};

}  // namespace crowdsim
