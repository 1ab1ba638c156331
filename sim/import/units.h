// How many metres a unit of a drawing is.
#pragma once
#include "sim/import/roles.h"

namespace crowdsim {

/// The power of ten that gives them a likely size. Nothing if `unit` does.
std::optional<double> unit_by_doors(const std::vector<Figure>& doors, double unit);

/// By the request's scale, or else by the unit that `drawing` names or its size suggests. Throws InputError if that is
/// unlikely, or the plan too large.
void scale_to_metres(Roles& roles, const Drawing& drawing, const PlanRequest& request, std::vector<std::string>& notes);

}  // namespace crowdsim
