// These sections of a report draw the plan and its heat maps.
#pragma once
#include <tuple>

#include "tools/report/run_figures.h"

namespace crowdsim::report {

/// Returns the side of a map's cell that keeps the page small, in metres. It is `finest` doubled as often as need be.
double map_cell_for(const PlanInfo& plan, double finest);

/// A key is a level, and the row and column of a cell in a grid that has a corner at some position.
using CellKey = std::tuple<uint32_t, double, double>;
inline CellKey key_of(uint32_t level, Position p, Position corner, double side) {
  return {level, std::floor((p.y - corner.y) / side), std::floor((p.x - corner.x) / side)};
}
inline Position corner_of(const DensityCell& cell, double side) {
  return {cell.centre.x - side / 2, cell.centre.y - side / 2};
}

/// Returns a warning for the top of the page if the pressure was dangerous anywhere, and otherwise nothing.
std::string pressure_notice(const RunFigures& figures);

/// Returns the sections on the plan, its densities, its worst jams and its pressures.
std::string map_sections(const RunFigures& figures);

}  // namespace crowdsim::report
