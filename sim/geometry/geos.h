// Owners and helpers for GEOS, which only Shape uses.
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

/// This thread's context. Geometries may move between threads.
GEOSContextHandle_t geos();
const std::string& last_error();

/// Throws InputError for null.
Geometry own(GEOSGeometry* geometry);
std::string take_string(char* text);

/// Appends the non-empty members that are not themselves collections.
void flatten(const GEOSGeometry* geometry, std::vector<const GEOSGeometry*>& members);
bool is_polygon(const GEOSGeometry* geometry);
bool is_valid(const GEOSGeometry* geometry);
std::vector<const GEOSGeometry*> polygons_of(const Geometry& geometry);
/// The shell first.
std::vector<const GEOSGeometry*> rings_of(const GEOSGeometry* polygon);
double area_of(const GEOSGeometry* geometry);

/// Of copies.
Geometry collect(int type, const std::vector<const GEOSGeometry*>& members);
/// Takes it over, and drops the points and lines that an overlay may leave.
Geometry areas_of(GEOSGeometry* geometry);
Geometry unite(const std::vector<Geometry>& members);
Geometry transformed(const Geometry& geometry, std::function<Position(Position)> move);
Geometry polygon_in(const GEOSGeometry* ring);

}  // namespace crowdsim::geometry
