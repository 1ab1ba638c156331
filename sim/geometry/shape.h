#pragma once
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "crowdsim/scenario.h"

struct GEOSGeom_t;

namespace crowdsim {

using Path = std::vector<Position>;

/// A valid area of any number of polygons: the project's only use of GEOS.
class Shape {
 public:
  /// An empty one.
  Shape();
  /// Reads polygons, multipolygons and nested collections of them, and unites them. Throws InputError.
  static Shape parse(const Text& wkt);

  static Shape polygon(const Path& corners);
  /// An outline and its holes, however they cross. Adds one to `repairs` if they do.
  static Shape mended(const std::vector<Path>& rings, size_t& repairs);
  /// Its ends stand out by half of the width.
  static Shape stroke(const Path& line, double width);
  static Shape united(const std::vector<Shape>& shapes);

  /// Each vertex moved by `move` (a shift and a scale), then snapped to multiples of `grid`.
  [[nodiscard]] Shape moved(const std::function<Position(Position)>& move, double grid) const;
  /// Valid, with every vertex on a multiple of `grid`.
  [[nodiscard]] Shape snapped(double grid) const;
  [[nodiscard]] Shape intersection(const Shape& other) const;
  [[nodiscard]] Shape difference(const Shape& other) const;
  /// These two snap their result to whole numbers.
  [[nodiscard]] Shape with(const Shape& other) const;
  [[nodiscard]] Shape without(const Shape& other) const;
  /// A negative distance shrinks it.
  [[nodiscard]] Shape grown(double distance) const;
  /// The same, but corners stay sharp.
  [[nodiscard]] Shape offset(double distance) const;
  /// Without its holes.
  [[nodiscard]] Shape filled() const;
  [[nodiscard]] Shape hull() const;
  /// One polygon: a strip of that width runs through its parts from left to right.
  [[nodiscard]] Shape threaded(double width) const;
  /// Its polygons, the largest first.
  [[nodiscard]] std::vector<Shape> split() const;
  /// Only those of its polygons that touch `other`.
  [[nodiscard]] Shape parts_touching(const Shape& other) const;

  [[nodiscard]] bool touches(const Shape& other) const;
  [[nodiscard]] bool contains(Position p) const;
  [[nodiscard]] bool empty() const { return parts() == 0; }
  [[nodiscard]] double area() const;
  [[nodiscard]] double perimeter() const;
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

/// With fewer vertices, and nowhere farther than `tolerance` from where it was.
Path simplified(const Path& ring, double tolerance);

}  // namespace crowdsim
