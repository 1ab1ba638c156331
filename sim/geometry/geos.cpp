#include "sim/geometry/geos.h"

#include <utility>

#include "crowdsim/error.h"

namespace crowdsim::geometry {
namespace {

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

/// Sorts geometries into clusters with an R-tree. Two whose bounding boxes touch are in the same cluster.
std::vector<std::vector<const GEOSGeometry*>> clusters_of(const std::vector<const GEOSGeometry*>& all) {
  GEOSSTRtree* tree = GEOSSTRtree_create_r(geos(), 10);
  std::vector<const GEOSGeometry*> left = all;
  for (const GEOSGeometry*& one : left) GEOSSTRtree_insert_r(geos(), tree, one, static_cast<void*>(&one));
  const auto take = [](void* item, void* cluster) {
    if (const GEOSGeometry* one = std::exchange(*static_cast<const GEOSGeometry**>(item), nullptr))
      static_cast<std::vector<const GEOSGeometry*>*>(cluster)->push_back(one);
  };
  std::vector<std::vector<const GEOSGeometry*>> clusters;
  size_t taken = 0;
  for (const GEOSGeometry*& first : left) {
    if (first == nullptr) continue;
    std::vector<const GEOSGeometry*>& cluster = clusters.emplace_back(1, std::exchange(first, nullptr));
    for (size_t i = 0; i < cluster.size() && taken + cluster.size() < all.size(); ++i)
      GEOSSTRtree_query_r(geos(), tree, cluster[i], take, static_cast<void*>(&cluster));
    taken += cluster.size();
  }
  GEOSSTRtree_destroy_r(geos(), tree);
  return clusters;
}

}  // namespace

GEOSContextHandle_t geos() { return context().handle; }
const std::string& last_error() { return context().error; }

Geometry own(GEOSGeometry* geometry) {
  if (geometry == nullptr) throw InputError(context().error);
  return {geometry, [](GEOSGeometry* old) { GEOSGeom_destroy_r(geos(), old); }};
}

std::string take_string(char* text) {
  std::string copy = text == nullptr ? "" : text;
  GEOSFree_r(geos(), text);
  return copy;
}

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

Geometry areas_of(GEOSGeometry* geometry) { return collect(GEOS_MULTIPOLYGON, polygons_of(own(geometry))); }

Geometry unite(const std::vector<Geometry>& members) {
  if (members.size() == 1) return members.front();
  std::vector<const GEOSGeometry*> polygons;
  for (const Geometry& member : members) flatten(member.get(), polygons);
  // Each cluster is united by itself, because GEOS would overlay even polygons that are far apart, and again at each
  // level of its tree.
  std::vector<Geometry> merged;
  std::vector<const GEOSGeometry*> apart;
  for (const std::vector<const GEOSGeometry*>& cluster : clusters_of(polygons)) {
    if (cluster.size() > 1)
      merged.push_back(areas_of(GEOSUnaryUnion_r(geos(), collect(GEOS_GEOMETRYCOLLECTION, cluster).get())));
    flatten(cluster.size() > 1 ? merged.back().get() : cluster[0], apart);
  }
  return collect(GEOS_MULTIPOLYGON, apart);
}

std::vector<const GEOSGeometry*> rings_of(const GEOSGeometry* polygon) {
  std::vector<const GEOSGeometry*> rings{GEOSGetExteriorRing_r(geos(), polygon)};
  for (int i = 0; i < GEOSGetNumInteriorRings_r(geos(), polygon); ++i) {
    flatten(GEOSGetInteriorRingN_r(geos(), polygon, i), rings);
  }
  return rings;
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

double area_of(const GEOSGeometry* geometry) {
  double area = 0;
  GEOSArea_r(geos(), geometry, &area);
  return area;
}

Geometry polygon_in(const GEOSGeometry* ring) {
  return own(GEOSGeom_createPolygon_r(geos(), GEOSGeom_clone_r(geos(), ring), nullptr, 0));
}

Geometry without_union(const GEOSGeometry* geometry) {
  if (GEOSGeomTypeId_r(geos(), geometry) != GEOS_MULTIPOLYGON || !is_valid(geometry)) return nullptr;
  Geometry tidy = own(GEOSRemoveRepeatedPoints_r(geos(), geometry, 0));
  GEOSNormalize_r(geos(), tidy.get());
  return tidy;
}

}  // namespace crowdsim::geometry
