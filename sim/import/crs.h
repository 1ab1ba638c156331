#pragma once
#include "sim/import/drawing.h"
#include "sim/import/json.h"

namespace crowdsim {

/// Brings a map into metres, from the system that GeoJSON's `crs` names, or else from longitudes and latitudes if its
/// coordinates can be those. It throws InputError for a system that it does not know.
void map_to_metres(Drawing& drawing, const JsonValue& crs);

}  // namespace crowdsim
