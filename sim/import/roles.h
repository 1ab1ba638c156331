// What each layer of a drawing is.
#pragma once
#include "sim/import/drawing.h"

namespace crowdsim {

/// The figures of a drawing by role, in metres. The roles are kLayerRoles, "waypoints", "journeys" and "parameters".
using Roles = std::map<std::string, std::vector<Figure>>;

/// Throws InputError, with options to try, if the floor or the unit cannot be told.
Roles sort_into_roles(Drawing drawing, const PlanRequest& request, std::vector<std::string>& notes);

}  // namespace crowdsim
