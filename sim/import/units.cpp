#include "sim/import/units.h"

#include <fmt/format.h>

#include <algorithm>

#include "crowdsim/error.h"
#include "sim/core/limits.h"

namespace crowdsim {
namespace {

/// Returns the usual size of a door's larger parts, in the drawing's unit.
std::optional<double> door_size(const std::vector<Figure>& doors) {
  std::vector<double> sizes;
  for (const Figure& figure : doors) {
    Box box;
    box.add(figure);
    if (box.size() > 0) sizes.push_back(box.size());
  }
  if (sizes.empty()) return {};
  std::ranges::sort(sizes);
  return sizes[sizes.size() * 9 / 10];
}

double extent_of(Roles& roles) {
  Box box;
  for (const char* role : {"walkable", "walls"}) {
    for (const Figure& figure : roles[role]) {
      if (figure.has_extent()) box.add(figure);
    }
  }
  return box.size();
}

/// Many programs write a unit that the draughtsman never chose.
double checked_unit(Roles& roles, const Drawing& drawing, const PlanRequest& request, std::vector<std::string>& notes) {
  if (drawing.is_map) return 1;
  constexpr double kSmallestLikely = 3;
  constexpr double kLargestLikely = 3000;
  const double extent = extent_of(roles);
  double unit = drawing.unit.value_or(extent > kLargestLikely ? 0.001 : 1);
  if (unit < 1 && extent * unit < kSmallestLikely && extent < 500) unit = 1;
  if (const std::optional<double> better = unit_by_doors(roles["doors"], unit)) {
    throw InputError(fmt::format("at {} m a unit, its doors would be {:.3g} m wide. Try {}", unit,
                                 door_size(roles["doors"]).value_or(0) * unit, request.spelled({.scale = better})));
  }
  if (extent * unit > kLargestLikely) {
    throw InputError(
        fmt::format("at {} m a unit, it would be {:.0f} m across. If it is, say so with {}; for millimetres, try {}",
                    unit, extent * unit, request.spelled({.scale = unit}), request.spelled({.scale = 0.001})));
  }
  if (unit != drawing.unit) {
    notes.push_back(fmt::format("guessed from its size that a unit is {} m; the scale sets another", unit));
  } else if (unit != 1) {
    notes.push_back(fmt::format("a unit is {} m, as the drawing says", unit));
  }
  return unit;
}

}  // namespace

std::optional<double> unit_by_doors(const std::vector<Figure>& doors, double unit) {
  const std::optional<double> size = door_size(doors);
  if (!size || (*size * unit > 0.5 && *size * unit < 8)) return {};
  return std::pow(10, std::round(std::log10(1.5 / *size)));
}

void scale_to_metres(Roles& roles, const Drawing& drawing, const PlanRequest& request,
                     std::vector<std::string>& notes) {
  const double scale = request.options.scale ? *request.options.scale : checked_unit(roles, drawing, request, notes);
  for (auto& [role, figures] : roles) {
    for (Figure& figure : figures) {
      figure.width = std::min(figure.width * scale, kWidestGap);
      for (Path& path : figure.paths) {
        for (Position& p : path) p = {p.x * scale, p.y * scale};
      }
    }
  }
  if (const double extent = extent_of(roles); extent > kLargestExtent)
    throw InputError(fmt::format("it is {:.0f} m across, more than the limit of {} m", extent, kLargestExtent));
}

}  // namespace crowdsim
