#include "sim/geometry/shape.h"

#include <algorithm>

#include "sim/geometry/geos.h"

namespace crowdsim {
namespace {

using namespace geometry;

std::vector<Position> vertices_of(const GEOSGeometry* ring) {
  const GEOSCoordSequence* sequence = GEOSGeom_getCoordSeq_r(geos(), ring);
  unsigned size = 0;
  GEOSCoordSeq_getSize_r(geos(), sequence, &size);
  std::vector<Position> vertices(size - 1);
  for (unsigned i = 0; i + 1 < size; ++i) GEOSCoordSeq_getXY_r(geos(), sequence, i, &vertices[i].x, &vertices[i].y);
  return vertices;
}

GEOSCoordSequence* sequence_of(const Path& path, bool closed) {
  const auto size = static_cast<unsigned>(path.size() + (closed ? 1 : 0));
  GEOSCoordSequence* sequence = GEOSCoordSeq_create_r(geos(), size, 2);
  for (unsigned i = 0; i < size; ++i)
    GEOSCoordSeq_setXY_r(geos(), sequence, i, path[i % path.size()].x, path[i % path.size()].y);
  return sequence;
}

GEOSGeometry* ring_through(const Path& corners) {
  return GEOSGeom_createLinearRing_r(geos(), sequence_of(corners, true));
}

GEOSGeometry* mitred(const GEOSGeometry* geometry, double distance) {
  return GEOSBufferWithStyle_r(geos(), geometry, distance, 1, GEOSBUF_CAP_SQUARE, GEOSBUF_JOIN_MITRE, 3);
}

}  // namespace

Shape::Shape() : geometry_(collect(GEOS_MULTIPOLYGON, {})) {}

Shape Shape::polygon(const Path& corners) {
  return Shape(own(GEOSGeom_createPolygon_r(geos(), ring_through(corners), nullptr, 0)));
}

Shape Shape::mended(const std::vector<Path>& rings, size_t& repairs) {
  if (rings.empty() || rings.front().size() < 3) return {};
  std::vector<GEOSGeometry*> holes;
  for (size_t i = 1; i < rings.size(); ++i) {
    if (rings[i].size() >= 3) holes.push_back(ring_through(rings[i]));
  }
  const Geometry drawn =
      own(GEOSGeom_createPolygon_r(geos(), ring_through(rings[0]), holes.data(), static_cast<unsigned>(holes.size())));
  if (is_valid(drawn.get())) return Shape(drawn);
  ++repairs;
  GEOSMakeValidParams* way = GEOSMakeValidParams_create_r(geos());
  GEOSMakeValidParams_setMethod_r(geos(), way, GEOS_MAKE_VALID_STRUCTURE);
  GEOSGeometry* valid = GEOSMakeValidWithParams_r(geos(), drawn.get(), way);
  GEOSMakeValidParams_destroy_r(geos(), way);
  return Shape(areas_of(valid));
}

Shape Shape::stroke(const Path& line, double width) {
  if (line.size() < 2) return {};
  return Shape(areas_of(mitred(own(GEOSGeom_createLineString_r(geos(), sequence_of(line, false))).get(), width / 2)));
}

Shape Shape::united(const std::vector<Shape>& shapes) {
  std::vector<Geometry> all(shapes.size());
  std::ranges::transform(shapes, all.begin(), &Shape::geometry_);
  return Shape(unite(all));
}

Shape Shape::moved(const std::function<Position(Position)>& move, double grid) const {
  const auto snap = [&](Position p) {
    p = move(p);
    return Position{std::round(p.x / grid) * grid, std::round(p.y / grid) * grid};
  };
  if (parts() >= kManyPolygons) {
    if (Geometry apart = without_union(transformed(geometry_, snap).get())) return Shape(std::move(apart));
  }
  return Shape(areas_of(GEOSUnaryUnionPrec_r(geos(), transformed(geometry_, move).get(), grid)));
}

Shape Shape::snapped(double grid) const {
  const Geometry fixed = own(GEOSGeom_setPrecision_r(geos(), geometry_.get(), grid, 0));
  // The precision is reset, or later overlays would snap too.
  return Shape(areas_of(GEOSGeom_setPrecision_r(geos(), fixed.get(), 0, 0)));
}

Shape Shape::intersection(const Shape& other) const {
  return Shape(areas_of(GEOSIntersection_r(geos(), geometry_.get(), other.geometry_.get())));
}

Shape Shape::difference(const Shape& other) const {
  return Shape(areas_of(GEOSDifference_r(geos(), geometry_.get(), other.geometry_.get())));
}

Shape Shape::with(const Shape& other) const {
  return Shape(areas_of(GEOSUnionPrec_r(geos(), geometry_.get(), other.geometry_.get(), 1)));
}

Shape Shape::without(const Shape& other) const {
  return Shape(areas_of(GEOSDifferencePrec_r(geos(), geometry_.get(), other.geometry_.get(), 1)));
}

Shape Shape::grown(double distance) const {
  return Shape(areas_of(GEOSBuffer_r(geos(), geometry_.get(), distance, 4)));
}

Shape Shape::parts_touching(const Shape& other) const {
  std::vector<const GEOSGeometry*> kept = polygons_of(geometry_);
  std::erase_if(kept, [&](auto* part) { return GEOSIntersects_r(geos(), part, other.geometry_.get()) != 1; });
  return Shape(collect(GEOS_MULTIPOLYGON, kept));
}

Shape Shape::offset(double distance) const {
  std::vector<Geometry> moved;  // Parts are offset one by one, which is far quicker where they come to overlap.
  for (const GEOSGeometry* part : polygons_of(geometry_)) {
    // Two vertices that differ only by rounding would cut a corner off.
    const Geometry clean = own(GEOSSimplify_r(geos(), own(GEOSRemoveRepeatedPoints_r(geos(), part, 1e-7)).get(), 1e-7));
    GEOSGeometry* sharp = mitred(clean.get(), distance);  // GEOS 3.11 fails at this for some corners.
    moved.push_back(areas_of(sharp != nullptr ? sharp : GEOSBuffer_r(geos(), clean.get(), distance, 4)));
  }
  return Shape(unite(moved));
}

Shape Shape::filled() const {
  std::vector<Geometry> solid;
  for (const GEOSGeometry* part : polygons_of(geometry_))
    solid.push_back(polygon_in(GEOSGetExteriorRing_r(geos(), part)));
  return Shape(unite(solid));
}

Shape Shape::hull() const { return Shape(areas_of(GEOSConvexHull_r(geos(), geometry_.get()))); }

Shape Shape::threaded(double width) const {
  Path thread;
  for (const GEOSGeometry* part : polygons_of(geometry_))
    thread.push_back(std::ranges::min(vertices_of(GEOSGetExteriorRing_r(geos(), part)), {}, &Position::x));
  std::ranges::sort(thread, {}, [](Position p) { return std::pair(p.x, p.y); });
  std::vector<Shape> pieces{*this};
  for (size_t i = 1; i < thread.size(); ++i) pieces.push_back(stroke({thread[i - 1], thread[i]}, width));
  return united(pieces);
}

std::vector<Shape> Shape::split() const {
  std::vector<Shape> all;
  for (const GEOSGeometry* part : polygons_of(geometry_)) all.push_back(Shape(own(GEOSGeom_clone_r(geos(), part))));
  std::ranges::stable_sort(all, std::greater{}, &Shape::area);
  return all;
}

bool Shape::touches(const Shape& other) const {
  return GEOSIntersects_r(geos(), geometry_.get(), other.geometry_.get()) == 1;
}

bool Shape::contains(Position p) const {
  return GEOSIntersects_r(geos(), geometry_.get(), own(GEOSGeom_createPointFromXY_r(geos(), p.x, p.y)).get()) == 1;
}

double Shape::area() const { return area_of(geometry_.get()); }

double Shape::perimeter() const {
  double length = 0;
  GEOSLength_r(geos(), geometry_.get(), &length);
  return length;
}

size_t Shape::parts() const { return polygons_of(geometry_).size(); }

std::pair<Position, Position> Shape::bounds() const {
  Position low;
  Position high;
  if (parts() > 0) GEOSGeom_getExtent_r(geos(), geometry_.get(), &low.x, &low.y, &high.x, &high.y);
  return {low, high};
}

std::vector<std::vector<Position>> Shape::rings() const {
  std::vector<std::vector<Position>> all;
  for (const GEOSGeometry* polygon : polygons_of(geometry_)) {
    for (const GEOSGeometry* ring : rings_of(polygon)) all.push_back(vertices_of(ring));
  }
  return all;
}

std::vector<Position> Shape::triangles() const {
  std::vector<Position> corners;
  for (const auto& ring : Shape(own(GEOSConstrainedDelaunayTriangulation_r(geos(), geometry_.get()))).rings())
    corners.insert(corners.end(), ring.begin(), ring.end());
  return corners;
}

Path simplified(const Path& ring, double tolerance) {
  const Geometry whole = own(GEOSGeom_createLineString_r(geos(), sequence_of(ring, true)));
  const Path fewer = vertices_of(own(GEOSSimplify_r(geos(), whole.get(), tolerance)).get());
  return fewer.size() < 4 ? ring : fewer;
}

std::string Shape::wkt(int decimals) const {
  const std::vector<const GEOSGeometry*> polygons = polygons_of(geometry_);
  GEOSWKTWriter* writer = GEOSWKTWriter_create_r(geos());
  GEOSWKTWriter_setTrim_r(geos(), writer, 1);
  GEOSWKTWriter_setOutputDimension_r(geos(), writer, 2);
  GEOSWKTWriter_setRoundingPrecision_r(geos(), writer, decimals);
  char* text = GEOSWKTWriter_write_r(geos(), writer, polygons.size() == 1 ? polygons.front() : geometry_.get());
  GEOSWKTWriter_destroy_r(geos(), writer);
  return take_string(text);
}

}  // namespace crowdsim
