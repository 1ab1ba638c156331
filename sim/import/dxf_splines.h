// GDAL 3.6 gives up on a whole drawing for one spline that has only fit points, and does not close a periodic one.
#pragma once
#include "sim/geometry/shape.h"

namespace crowdsim {

/// Collects the DXF groups of one SPLINE entity.
class DxfSpline {
 public:
  void take(int code, std::string_view value);
  /// Returns the groups of an LWPOLYLINE to read instead, or nothing if GDAL reads this one well.
  [[nodiscard]] std::optional<std::string> replacement() const;

 private:
  [[nodiscard]] Position at(double knot) const;

  int flags_ = 0;
  size_t degree_ = 3;
  std::vector<double> knots_;
  std::vector<double> weights_;
  Path controls_;
  Path fits_;
};

}  // namespace crowdsim
