// Finds the floor in a drawing's outlines or loose lines.
#pragma once
#include "sim/import/roles.h"

namespace crowdsim {

struct FoundFloor {
  Shape floor;
  std::vector<Shape> openings{};  ///< In the outer walls, where those define the floor.
};

FoundFloor find_floor(Roles& roles, const PlanOptions& options, std::vector<std::string>& notes);

/// What a figure encloses. A line or a point is `width` wide. Adds one to `repairs` if an outline crosses itself.
Shape area_of(const Figure& figure, double width, size_t& repairs);

}  // namespace crowdsim
