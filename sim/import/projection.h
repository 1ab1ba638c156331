#pragma once
#include "sim/import/drawing.h"

namespace crowdsim {

inline constexpr int kLongitudeLatitude = 4326;

/// Projects a drawing from the system with that EPSG code into the UTM zone of `centre`, unless it is in true metres
/// already. It throws InputError for an unknown system, or a position that is not on Earth.
void project(Drawing& drawing, int epsg, Position centre);

}  // namespace crowdsim
