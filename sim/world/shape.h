#pragma once
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "sim/scenario.h"

struct GEOSGeom_t;

namespace crowdsim {

/// A valid area of any number of polygons: the project's only use of GEOS.
class Shape {
 public:
  /// Reads polygons, multipolygons and nested collections of them, and unites them. Throws InputError.
  static Shape parse(const Text& wkt);

  static Shape polygon(const std::vector<Position>& corners);
  static Shape united(const std::vector<Shape>& shapes);

  /// Each vertex moved by `move` (a shift and a scale), then snapped to multiples of `grid`.
  [[nodiscard]] Shape moved(const std::function<Position(Position)>& move, double grid) const;
  [[nodiscard]] Shape intersection(const Shape& other) const;
  /// These two snap their result to whole numbers.
  [[nodiscard]] Shape with(const Shape& other) const;
  [[nodiscard]] Shape without(const Shape& other) const;
  /// A negative distance shrinks it.
  [[nodiscard]] Shape grown(double distance) const;
  /// Only those of its polygons that touch `other`.
  [[nodiscard]] Shape parts_touching(const Shape& other) const;

  [[nodiscard]] double area() const;
  [[nodiscard]] size_t parts() const;
  /// The low and high corners of the bounding box.
  [[nodiscard]] std::pair<Position, Position> bounds() const;
  /// Without the closing vertex.
  [[nodiscard]] std::vector<std::vector<Position>> rings() const;
  /// Three corners for each.
  [[nodiscard]] std::vector<Position> triangles() const;
  [[nodiscard]] std::string wkt(int decimals) const;

 private:
  explicit Shape(std::shared_ptr<GEOSGeom_t> geometry) : geometry_(std::move(geometry)) {}
  std::shared_ptr<GEOSGeom_t> geometry_;
};

}  // namespace crowdsim
