#include <fmt/format.h>

#include <cmath>

#include "crowdsim/error.h"
#include "sim/geometry/geos.h"
#include "sim/geometry/shape.h"
#include "sim/geometry/wkt_text.h"

namespace crowdsim {
namespace {

using namespace geometry;

/// Vertices nearer than this many metres are one, when a ring is not valid as written.
constexpr double kNoise = 1e-7;
/// Polygons that lie this many metres above each other are floors.
constexpr double kLowestStorey = 2;

/// Returns the area inside one ring. A ring that crosses itself has no clear inside, and is refused.
Geometry inside_of(const GEOSGeometry* ring) {
  Geometry area = polygon_in(ring);
  if (is_valid(area.get())) return area;
  area = transformed(
      area, [](Position p) { return Position{std::round(p.x / kNoise) * kNoise, std::round(p.y / kNoise) * kNoise}; });
  if (is_valid(area.get())) return area;
  throw InputError("the polygon is not valid: " + take_string(GEOSisValidReason_r(geos(), area.get())));
}

/// Obstacles that overlap each other or the outline break WKT's rules, but what they mean is clear.
Geometry repaired(const GEOSGeometry* polygon) {
  const std::vector<const GEOSGeometry*> rings = rings_of(polygon);
  if (is_valid(polygon)) return own(GEOSGeom_clone_r(geos(), polygon));
  std::vector<Geometry> holes;
  for (size_t i = 1; i < rings.size(); ++i) holes.push_back(inside_of(rings[i]));
  return areas_of(GEOSDifference_r(geos(), inside_of(rings[0]).get(), unite(holes).get()));
}

Geometry read(const PlainWkt& wkt) {
  GEOSWKTReader* reader = GEOSWKTReader_create_r(geos());
  GEOSGeometry* raw = GEOSWKTReader_read_r(geos(), reader, wkt.text.c_str());
  GEOSWKTReader_destroy_r(geos(), reader);
  if (raw == nullptr) {
    const std::string& error = last_error();  // It has the form "SomeException: cause".
    const size_t colon = error.find(": ");
    throw InputError("bad WKT: " + error.substr(colon == std::string::npos ? 0 : colon + 2, 200));
  }
  const Geometry whole = own(raw);
  std::vector<const GEOSGeometry*> members;
  flatten(whole.get(), members);
  if (members.empty()) throw InputError("the shape is empty");
  if (members.size() >= kManyPolygons && wkt.height_span <= kLowestStorey) {
    if (Geometry apart = without_union(whole.get())) return apart;
  }
  std::vector<Geometry> polygons;
  for (const GEOSGeometry* member : members) {
    if (!is_polygon(member)) {
      throw InputError("expected polygons, but found a " + take_string(GEOSGeomType_r(geos(), member)));
    }
    polygons.push_back(repaired(member));
  }
  Geometry united = unite(polygons);
  if (wkt.height_span > kLowestStorey && geometry::area_of(whole.get()) > 1.1 * geometry::area_of(united.get()))
    throw InputError("its polygons lie above each other; give each storey a [[floor]] table of its own");
  return united;
}

}  // namespace

Shape Shape::parse(const Text& wkt) {
  try {
    Shape shape(read(plain_wkt(wkt.value)));
    if (shape.parts() == 0) throw InputError("the shape has no area");
    return shape;
  } catch (const InputError& error) {
    throw InputError(wkt.place, error.what());
  }
}

}  // namespace crowdsim
