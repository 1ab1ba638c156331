// A layer's role says what its figures are, such as walls or exits.
#pragma once
#include "sim/import/drawing.h"

namespace crowdsim {

/// This holds a drawing's figures by role, in metres. The roles are kLayerRoles, "waypoints", "journeys" and
/// "parameters". What has no role is under "others", since it may show what an opening in a wall is.
using Roles = std::map<std::string, std::vector<Figure>>;

/// Returns the bounds of the floor and the walls.
Box bounds_of(Roles& roles);

/// Gives each layer a role, and crops the figures. It throws InputError, with options to try, if the floor or the unit
/// cannot be told.
Roles sort_into_roles(Drawing drawing, const PlanRequest& request, std::vector<std::string>& notes);

}  // namespace crowdsim
