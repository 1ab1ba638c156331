// These functions find the floor in a drawing's outlines or loose lines.
#pragma once
#include "sim/import/roles.h"

namespace crowdsim {

/// This is the floor of a drawing, in metres.
struct FoundFloor {
  std::vector<Shape> floor;
  std::vector<Shape> openings{};  ///< These are the ways out through the outer walls, where those define the floor.
};

FoundFloor find_floor(Roles& roles, const PlanRequest& request, std::vector<std::string>& notes);

/// Returns what a figure encloses. A line or a point is `width` wide. It adds one to `repairs` if an outline crosses
/// itself.
Shape area_of(const Figure& figure, double width, size_t& repairs);

}  // namespace crowdsim
