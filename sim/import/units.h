// These functions find how many metres a unit of a drawing is.
#pragma once
#include "sim/import/roles.h"

namespace crowdsim {

/// Returns the power of ten that gives the doors a likely size, or nothing if `unit` already does.
std::optional<double> unit_by_doors(const std::vector<Figure>& doors, double unit);

/// Scales the figures by the request's scale, or else by the unit that `drawing` names or its size suggests. It throws
/// InputError if that unit is unlikely.
void scale_to_metres(Roles& roles, const Drawing& drawing, const PlanRequest& request, std::vector<std::string>& notes);

}  // namespace crowdsim
