#include "sim/import/units.h"

#include <fmt/format.h>

#include <algorithm>

#include "crowdsim/error.h"

namespace crowdsim {
namespace {

/// A door is about so many metres wide.
constexpr double kUsualDoor = 1.2;

bool is_likely_door(double metres) { return metres > 0.5 && metres < 8; }

/// Returns the usual size of a door's larger parts, in the drawing's unit. Without details, it leaves out what lies
/// beside something far larger, as a handle or a hatching does.
std::optional<double> door_size(const std::vector<Figure>& doors, bool with_details) {
  const std::vector<Box> boxes = boxes_of(doors);
  std::vector<Box> reaches;
  reaches.reserve(boxes.size());
  for (const Box& box : boxes) reaches.push_back(box.grown(box.size() / 4));
  const BoxIndex index(reaches);
  std::vector<double> sizes;
  for (const Box& box : boxes) {
    const auto dwarfs_it = [&](size_t other) { return boxes[other].size() > 3 * box.size(); };
    if (box.size() > 0 && (with_details || std::ranges::none_of(index.meeting(box), dwarfs_it)))
      sizes.push_back(box.size());
  }
  if (sizes.empty()) return {};
  std::ranges::sort(sizes);
  return sizes[sizes.size() * 9 / 10];
}

/// Offers a metric unit, inches and feet, each with the size that it gives. The nearest to `likeliest` comes first.
std::string units_to_try(double metric, double likeliest, const Box& plan, const PlanRequest& request) {
  static const std::map<double, const char*> names{{0.001, " for millimetres"}, {0.01, " for centimetres"},
                                                   {0.0254, " for inches"},     {0.1, " for decimetres"},
                                                   {0.3048, " for feet"},       {1, " for metres"}};
  std::array units{metric, 0.0254, 0.3048};
  std::ranges::stable_sort(units, {}, [&](double unit) { return std::abs(std::log(unit / likeliest)); });
  std::vector<std::string> offers;
  offers.reserve(units.size());
  for (const double unit : units) {
    offers.push_back(fmt::format("{}{} ({:.1f} x {:.1f} m)", request.spelled({.scale = unit}),
                                 names.contains(unit) ? names.at(unit) : "", plan.width() * unit,
                                 plan.height() * unit));
  }
  return fmt::format("{}, {} or {}", offers[0], offers[1], offers[2]);
}

/// Many programs write a unit that the draughtsman never chose.
double checked_unit(Roles& roles, const Drawing& drawing, const PlanRequest& request, std::vector<std::string>& notes) {
  if (drawing.is_map) return 1;
  constexpr double kSmallestLikely = 3;
  constexpr double kLargestLikely = 3000;
  const Box plan = bounds_of(roles);
  const double extent = plan.size();
  double unit = drawing.unit.value_or(extent > kLargestLikely ? 0.001 : 1);
  if (unit < 1 && extent * unit < kSmallestLikely && extent < 500) unit = 1;
  if (const std::optional<double> metric = unit_by_doors(roles["doors"], unit)) {
    const double door = door_size(roles["doors"], false).value_or(1);
    throw InputError(fmt::format("at {} m a unit, its doors would be {:.3g} m wide. Try {}", unit, door * unit,
                                 units_to_try(*metric, kUsualDoor / door, plan, request)));
  }
  if (extent * unit > kLargestLikely && !request.options.crop) {
    throw InputError(fmt::format("at {} m a unit, it would be {:.0f} m across. If it is, say so with {}; or try {}",
                                 unit, extent * unit, request.spelled({.scale = unit}),
                                 units_to_try(0.001, 0.001, plan, request)));
  }
  if (unit != drawing.unit) {
    notes.push_back(
        fmt::format("guessed from its size that a unit is {} m, which makes it {:.1f} x {:.1f} m; or try {}", unit,
                    plan.width() * unit, plan.height() * unit, units_to_try(0.01, 0.01, plan, request)));
  } else if (unit != 1) {
    notes.push_back(fmt::format("a unit is {} m, as the drawing says", unit));
  }
  return unit;
}

}  // namespace

std::optional<double> unit_by_doors(const std::vector<Figure>& doors, double unit) {
  const std::optional<double> size = door_size(doors, false);
  if (!size || is_likely_door(*size * unit) || is_likely_door(door_size(doors, true).value_or(0) * unit)) return {};
  return std::pow(10, std::round(std::log10(1.5 / *size)));
}

void scale_to_metres(Roles& roles, const Drawing& drawing, const PlanRequest& request,
                     std::vector<std::string>& notes) {
  const double scale = request.options.scale ? *request.options.scale : checked_unit(roles, drawing, request, notes);
  for (auto& [role, figures] : roles) {
    for (Figure& figure : figures) {
      // A map's widths are in metres, whatever its coordinates are in.
      if (!drawing.is_map) figure.width = std::min(figure.width * scale, kWidestGap);
      figure.elevation *= scale;
      for (Path& path : figure.paths) {
        for (Position& p : path) p = {p.x * scale, p.y * scale};
      }
    }
  }
}

}  // namespace crowdsim
