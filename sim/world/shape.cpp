#include "sim/world/shape.h"

#define GEOS_USE_ONLY_R_API
#include <fmt/format.h>
#include <geos_c.h>

#include <cmath>

#include "sim/core/text.h"
#include "sim/error.h"

namespace crowdsim {
namespace {

using Geometry = std::shared_ptr<GEOSGeometry>;

constexpr int kDeepestNesting = 32;
constexpr double kLargestCoordinate = 1e9;
/// Vertices nearer than this many metres are one, when a ring is not valid as written.
constexpr double kNoise = 1e-7;

/// GEOS contexts must not be shared between threads; geometries may move between them.
struct Context {
  GEOSContextHandle_t handle = GEOS_init_r();
  std::string error;

  Context() {
    GEOSContext_setErrorMessageHandler_r(
        handle, [](const char* message, void* self) { static_cast<Context*>(self)->error = message; }, this);
  }
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;
  ~Context() { GEOS_finish_r(handle); }
};

Context& context() {
  thread_local Context one;
  return one;
}
GEOSContextHandle_t geos() { return context().handle; }

Geometry own(GEOSGeometry* geometry) {
  if (geometry == nullptr) throw InputError(context().error);
  return {geometry, [](GEOSGeometry* old) { GEOSGeom_destroy_r(geos(), old); }};
}

std::string take_string(char* text) {
  std::string copy = text == nullptr ? "" : text;
  GEOSFree_r(geos(), text);
  return copy;
}

/// The non-empty members that are not themselves collections.
void flatten(const GEOSGeometry* geometry, std::vector<const GEOSGeometry*>& members) {
  if (GEOSisEmpty_r(geos(), geometry) != 0) return;
  if (GEOSGeomTypeId_r(geos(), geometry) <= GEOS_POLYGON) return members.push_back(geometry);
  for (int i = 0; i < GEOSGetNumGeometries_r(geos(), geometry); ++i) {
    flatten(GEOSGetGeometryN_r(geos(), geometry, i), members);
  }
}

bool is_polygon(const GEOSGeometry* geometry) { return GEOSGeomTypeId_r(geos(), geometry) == GEOS_POLYGON; }

std::vector<const GEOSGeometry*> polygons_of(const Geometry& geometry) {
  std::vector<const GEOSGeometry*> members;
  flatten(geometry.get(), members);
  std::erase_if(members, [](const GEOSGeometry* member) { return !is_polygon(member); });
  return members;
}

Geometry collect(int type, const std::vector<const GEOSGeometry*>& members) {
  std::vector<GEOSGeometry*> copies;
  copies.reserve(members.size());
  for (const GEOSGeometry* member : members) copies.push_back(GEOSGeom_clone_r(geos(), member));
  return own(GEOSGeom_createCollection_r(geos(), type, copies.data(), static_cast<unsigned>(copies.size())));
}

/// Drops the points and lines that an overlay may leave.
Geometry areas_of(GEOSGeometry* geometry) { return collect(GEOS_MULTIPOLYGON, polygons_of(own(geometry))); }

Geometry unite(const std::vector<Geometry>& members) {
  if (members.size() == 1) return members.front();
  std::vector<const GEOSGeometry*> raw;
  raw.reserve(members.size());
  for (const Geometry& member : members) raw.push_back(member.get());
  return areas_of(GEOSUnaryUnion_r(geos(), collect(GEOS_GEOMETRYCOLLECTION, raw).get()));
}

/// The shell first.
std::vector<const GEOSGeometry*> rings_of(const GEOSGeometry* polygon) {
  std::vector<const GEOSGeometry*> rings{GEOSGetExteriorRing_r(geos(), polygon)};
  for (int i = 0; i < GEOSGetNumInteriorRings_r(geos(), polygon); ++i) {
    flatten(GEOSGetInteriorRingN_r(geos(), polygon, i), rings);
  }
  return rings;
}

std::vector<Position> vertices_of(const GEOSGeometry* ring) {
  const GEOSCoordSequence* sequence = GEOSGeom_getCoordSeq_r(geos(), ring);
  unsigned size = 0;
  GEOSCoordSeq_getSize_r(geos(), sequence, &size);
  std::vector<Position> vertices(size - 1);
  for (unsigned i = 0; i + 1 < size; ++i) GEOSCoordSeq_getXY_r(geos(), sequence, i, &vertices[i].x, &vertices[i].y);
  return vertices;
}

Geometry transformed(const Geometry& geometry, std::function<Position(Position)> move) {
  const auto apply = [](double* x, double* y, void* function) {
    const Position moved = (*static_cast<decltype(move)*>(function))({*x, *y});
    *x = moved.x;
    *y = moved.y;
    return 1;
  };
  return own(GEOSGeom_transformXY_r(geos(), geometry.get(), apply, &move));
}

bool is_valid(const GEOSGeometry* geometry) { return GEOSisValid_r(geos(), geometry) == 1; }

/// The area inside one ring. A ring that crosses itself has no clear inside, and is refused.
Geometry inside_of(const GEOSGeometry* ring) {
  Geometry area = own(GEOSGeom_createPolygon_r(geos(), GEOSGeom_clone_r(geos(), ring), nullptr, 0));
  if (is_valid(area.get())) return area;
  area = transformed(
      area, [](Position p) { return Position{std::round(p.x / kNoise) * kNoise, std::round(p.y / kNoise) * kNoise}; });
  if (is_valid(area.get())) return area;
  throw InputError("the polygon is not valid: " + take_string(GEOSisValidReason_r(geos(), area.get())));
}

/// Obstacles that overlap each other or the outline break WKT's rules, but what they mean is clear.
Geometry repaired(const GEOSGeometry* polygon) {
  const std::vector<const GEOSGeometry*> rings = rings_of(polygon);
  for (const GEOSGeometry* ring : rings) {
    for (const Position p : vertices_of(ring)) {
      if (std::abs(p.x) <= kLargestCoordinate && std::abs(p.y) <= kLargestCoordinate) continue;
      throw InputError(fmt::format("({} {}) is not a usable coordinate", p.x, p.y));
    }
  }
  if (is_valid(polygon)) return own(GEOSGeom_clone_r(geos(), polygon));
  std::vector<Geometry> holes;
  for (size_t i = 1; i < rings.size(); ++i) holes.push_back(inside_of(rings[i]));
  return areas_of(GEOSDifference_r(geos(), inside_of(rings[0]).get(), unite(holes).get()));
}

/// GEOS recurses without a limit, and ignores whatever follows the first geometry.
void check_brackets(std::string_view wkt) {
  if (wkt.find('\0') != std::string_view::npos) throw InputError("this is not WKT text in UTF-8");
  int depth = 0;
  for (size_t i = 0; i < wkt.size(); ++i) {
    if (wkt[i] == '(' && ++depth > kDeepestNesting) throw InputError("the WKT is nested too deeply");
    if (wkt[i] != ')' || --depth > 0) continue;
    const size_t rest = wkt.find_first_not_of(" \t\r\n", i + 1);
    if (rest == std::string_view::npos) return;
    throw InputError(fmt::format("text follows the end of the WKT: {}; put several shapes in a GEOMETRYCOLLECTION",
                                 in_quotes(wkt.substr(rest))));
  }
  if (depth > 0) throw InputError("the WKT ends before its brackets are closed");
}

Geometry read(const std::string& wkt) {
  check_brackets(wkt);
  GEOSWKTReader* reader = GEOSWKTReader_create_r(geos());
  GEOSGeometry* raw = GEOSWKTReader_read_r(geos(), reader, wkt.c_str());
  GEOSWKTReader_destroy_r(geos(), reader);
  if (raw == nullptr) {
    const std::string& error = context().error;  // "SomeException: cause"
    const size_t colon = error.find(": ");
    throw InputError("bad WKT: " + error.substr(colon == std::string::npos ? 0 : colon + 2, 200));
  }
  const Geometry whole = own(raw);
  std::vector<const GEOSGeometry*> members;
  flatten(whole.get(), members);
  if (members.empty()) throw InputError("the shape is empty");
  std::vector<Geometry> polygons;
  for (const GEOSGeometry* member : members) {
    if (!is_polygon(member)) {
      throw InputError("expected polygons, but found a " + take_string(GEOSGeomType_r(geos(), member)));
    }
    polygons.push_back(repaired(member));
  }
  return unite(polygons);
}

}  // namespace

Shape Shape::parse(const Text& wkt) {
  try {
    Shape shape(read(wkt.value));
    if (shape.parts() == 0) throw InputError("the shape has no area");
    return shape;
  } catch (const InputError& error) {
    throw InputError(wkt.place, error.what());
  }
}

Shape Shape::polygon(const std::vector<Position>& corners) {
  GEOSCoordSequence* ring = GEOSCoordSeq_create_r(geos(), static_cast<unsigned>(corners.size() + 1), 2);
  for (unsigned i = 0; i <= corners.size(); ++i)
    GEOSCoordSeq_setXY_r(geos(), ring, i, corners[i % corners.size()].x, corners[i % corners.size()].y);
  return Shape(own(GEOSGeom_createPolygon_r(geos(), GEOSGeom_createLinearRing_r(geos(), ring), nullptr, 0)));
}

Shape Shape::united(const std::vector<Shape>& shapes) {
  std::vector<const GEOSGeometry*> all;
  for (const Shape& shape : shapes) flatten(shape.geometry_.get(), all);
  return Shape(areas_of(GEOSUnaryUnion_r(geos(), collect(GEOS_GEOMETRYCOLLECTION, all).get())));
}

Shape Shape::moved(const std::function<Position(Position)>& move, double grid) const {
  return Shape(areas_of(GEOSUnaryUnionPrec_r(geos(), transformed(geometry_, move).get(), grid)));
}

Shape Shape::intersection(const Shape& other) const {
  return Shape(areas_of(GEOSIntersection_r(geos(), geometry_.get(), other.geometry_.get())));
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

double Shape::area() const {
  double area = 0;
  GEOSArea_r(geos(), geometry_.get(), &area);
  return area;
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
