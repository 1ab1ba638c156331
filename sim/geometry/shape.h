#pragma once
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "crowdsim/scenario.h"

struct GEOSGeom_t;

namespace crowdsim {

using Path = std::vector<Position>;

/// A shape is a valid area of any number of polygons, with Boolean operations and buffering. It is the project's only
/// user of GEOS.
class Shape {
 public:
  /// Makes an empty shape.
  Shape();
  /// Reads polygons, multipolygons and nested collections of them from WKT, and unites them. Throws InputError if the
  /// text describes no valid area.
  static Shape parse(const Text& wkt);

  static Shape polygon(const Path& corners);
  /// Makes a valid shape from an outline and its holes, even if they cross. If they do, it adds one to `repairs`.
  static Shape mended(const std::vector<Path>& rings, size_t& repairs);
  /// Widens a polyline into a strip whose ends stand out by half of the width.
  static Shape stroke(const Path& line, double width);
  static Shape united(const std::vector<Shape>& shapes);

  /// Moves each vertex by `move`, which may shift and scale, and then snaps it to multiples of `grid`.
  [[nodiscard]] Shape moved(const std::function<Position(Position)>& move, double grid) const;
  /// Returns a valid shape that has every vertex on a multiple of `grid`.
  [[nodiscard]] Shape snapped(double grid) const;
  [[nodiscard]] Shape intersection(const Shape& other) const;
  [[nodiscard]] Shape difference(const Shape& other) const;
  /// These two are a union and a difference that snap their result to whole numbers.
  [[nodiscard]] Shape with(const Shape& other) const;
  [[nodiscard]] Shape without(const Shape& other) const;
  /// Buffers the shape by `distance`, with round corners. A negative distance shrinks it.
  [[nodiscard]] Shape grown(double distance) const;
  /// Works like grown(), but corners stay sharp.
  [[nodiscard]] Shape offset(double distance) const;
  /// Returns the shape with its holes filled.
  [[nodiscard]] Shape filled() const;
  [[nodiscard]] Shape hull() const;
  /// Connects the parts into one polygon, by a strip of the given width that runs through them from left to right.
  [[nodiscard]] Shape threaded(double width) const;
  /// Returns each polygon as a shape of its own, with the largest first.
  [[nodiscard]] std::vector<Shape> split() const;
  /// Returns only those polygons that touch `other`.
  [[nodiscard]] Shape parts_touching(const Shape& other) const;

  [[nodiscard]] bool touches(const Shape& other) const;
  [[nodiscard]] bool contains(Position p) const;
  [[nodiscard]] bool empty() const { return parts() == 0; }
  [[nodiscard]] double area() const;
  [[nodiscard]] double perimeter() const;
  [[nodiscard]] size_t parts() const;
  /// Returns the low and the high corner of the bounding box.
  [[nodiscard]] std::pair<Position, Position> bounds() const;
  /// Returns all outlines and holes, each without its closing vertex.
  [[nodiscard]] std::vector<std::vector<Position>> rings() const;
  /// Triangulates the shape, and returns three corners for each triangle.
  [[nodiscard]] std::vector<Position> triangles() const;
  [[nodiscard]] std::string wkt(int decimals) const;

 private:
  explicit Shape(std::shared_ptr<GEOSGeom_t> geometry) : geometry_(std::move(geometry)) {}
  std::shared_ptr<GEOSGeom_t> geometry_;
};

/// Simplifies a ring by the Douglas-Peucker algorithm. The result is nowhere farther than `tolerance` from the
/// original.
Path simplified(const Path& ring, double tolerance);

}  // namespace crowdsim
