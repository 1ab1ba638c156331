#pragma once
#include "sim/import/drawing.h"

namespace crowdsim {

inline constexpr int kLongitudeLatitude = 4326;

/// Brings a drawing from the system with that EPSG code into the UTM zone of `centre`, unless it is in true metres
/// already. Throws InputError.
void project(Drawing& drawing, int epsg, Position centre);

}  // namespace crowdsim
