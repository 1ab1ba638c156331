#include "sim/import/projection.h"

#include <fmt/format.h>

#include <algorithm>

#include "crowdsim/error.h"
#include "sim/import/gdal.h"

namespace crowdsim {
namespace {

using Handle = std::unique_ptr<void, void (*)(void*)>;

Handle system_of(int epsg) {
  Handle system(CROWDSIM_GDAL(OSRNewSpatialReference)(nullptr), CROWDSIM_GDAL(OSRRelease));
  if (CROWDSIM_GDAL(OSRImportFromEPSG)(system.get(), epsg) != OGRERR_NONE)
    throw InputError(fmt::format("GDAL does not know the coordinate system EPSG:{}", epsg));
  CROWDSIM_GDAL(OSRSetAxisMappingStrategy)(system.get(), OAMS_TRADITIONAL_GIS_ORDER);
  return system;
}

class Transform {
 public:
  Transform(int from, int to)
      : from_(from),
        handle_(CROWDSIM_GDAL(OCTNewCoordinateTransformation)(system_of(from).get(), system_of(to).get()),
                CROWDSIM_GDAL(OCTDestroyCoordinateTransformation)) {}

  Position operator()(Position p) const {
    Position q = p;
    if (!handle_ || CROWDSIM_GDAL(OCTTransform)(handle_.get(), 1, &q.x, &q.y, nullptr) == 0 ||
        !std::isfinite(q.x + q.y))
      throw InputError(fmt::format("({}, {}) is no place on Earth in EPSG:{}", p.x, p.y, from_));
    return q;
  }

 private:
  int from_;
  Handle handle_;
};

}  // namespace

void project(Drawing& drawing, int epsg, Position centre) {
  const GdalScope scope;
  const Position degrees = Transform(epsg, kLongitudeLatitude)(centre);
  const int zone = std::clamp(static_cast<int>(std::floor((degrees.x + 180) / 6)) + 1, 1, 60);
  const int utm = (degrees.y < 0 ? 32700 : 32600) + zone;
  const Transform to_utm(epsg, utm);
  const auto is_true = [&](Position step) {
    const Position from = to_utm(centre);
    const Position to = to_utm({centre.x + step.x, centre.y + step.y});
    return std::abs(std::hypot(to.x - from.x, to.y - from.y) / (step.x + step.y) - 1) < 0.002;
  };
  if (is_true({1e-3, 0}) && is_true({0, 1e-3})) return;
  drawing.move([&](Position& p) { p = to_utm(p); });
  drawing.notes.push_back(
      fmt::format("projected from {} to UTM zone {}{} (EPSG:{})",
                  epsg == kLongitudeLatitude ? "longitude and latitude" : fmt::format("EPSG:{}", epsg), zone,
                  degrees.y < 0 ? 'S' : 'N', utm));
}

}  // namespace crowdsim
