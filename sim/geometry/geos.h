// These smart pointers and helpers wrap the C API of GEOS. Only Shape uses them.
#pragma once
#define GEOS_USE_ONLY_R_API
#include <geos_c.h>

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "crowdsim/scenario.h"

namespace crowdsim::geometry {

using Geometry = std::shared_ptr<GEOSGeometry>;

/// Returns this thread's GEOS context. Geometries may move between threads.
GEOSContextHandle_t geos();
const std::string& last_error();

/// Takes ownership of a result of GEOS. If that is null, it throws InputError with the last error.
Geometry own(GEOSGeometry* geometry);
/// Copies a string that GEOS allocated, and frees it.
std::string take_string(char* text);

/// Appends the non-empty members that are not themselves collections.
void flatten(const GEOSGeometry* geometry, std::vector<const GEOSGeometry*>& members);
bool is_polygon(const GEOSGeometry* geometry);
bool is_valid(const GEOSGeometry* geometry);
std::vector<const GEOSGeometry*> polygons_of(const Geometry& geometry);
/// Returns the rings of a polygon, with the outer one first.
std::vector<const GEOSGeometry*> rings_of(const GEOSGeometry* polygon);
double area_of(const GEOSGeometry* geometry);

/// Makes a collection of the given GEOS type from copies of `members`.
Geometry collect(int type, const std::vector<const GEOSGeometry*>& members);
/// Takes ownership of `geometry` and returns its polygons, without the points and lines that an overlay may leave.
Geometry areas_of(GEOSGeometry* geometry);
Geometry unite(const std::vector<Geometry>& members);
Geometry transformed(const Geometry& geometry, std::function<Position(Position)> move);
Geometry polygon_in(const GEOSGeometry* ring);

/// A union takes time that grows with the square of its islands. From this many on, without_union() is tried first.
inline constexpr size_t kManyPolygons = 200;
/// Returns a valid multipolygon in the form that a union would give it, or null for any other geometry.
Geometry without_union(const GEOSGeometry* geometry);

}  // namespace crowdsim::geometry
