// This finds the doorways of an exit from how it lies against the walls.
#pragma once
#include "sim/plan/doors.h"

namespace crowdsim {

/// This says how people leave by one exit.
struct ExitPlan {
  Region drawn;      ///< This is its widened_goal(), which people see.
  Region route_end;  ///< Flow fields lead here.
  Region open_part;  ///< Whoever is in here leaves on the spot.
  std::vector<Doorway> doorways;
  /// This is the width of the doorways, in metres. It is empty if people can reach a part without passing one.
  std::optional<double> width;
};

/// `radius` is that of the widest body, and `cell` is the side of a route cell. Throws InputError if the exit lies
/// outside the walkable area.
ExitPlan plan_exit(const Exit& exit, const Plan& plan, const Doors& doors, double radius, double cell);

}  // namespace crowdsim
