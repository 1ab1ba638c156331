#include "sim/world/stated_goals.h"

#include <fmt/format.h>

#include <algorithm>

#include "sim/core/text.h"
#include "sim/geometry/shape.h"

namespace crowdsim {
namespace {

/// A source enters by an exit if it touches it, and lies within this many metres of it.
constexpr double kAtExit = 2;

bool starts_in(const Crowd& crowd, const Shape& area, const Exit& exit, const Scenario& scenario) {
  const auto floor_of = [&](const Text& name) {
    return name.value.empty() && !scenario.floors.empty() ? scenario.floors.front().name.value : name.value;
  };
  if (floor_of(crowd.floor) != floor_of(exit.floor)) return false;
  const Shape way_out = Shape::parse(exit.area);
  if (!area.touches(way_out)) return false;
  return area.intersection(way_out).area() > area.area() / 2 ||
         (!crowd.inflows.empty() && area.difference(way_out.offset(kAtExit)).empty());
}

}  // namespace

std::vector<Text> goals_of(const Crowd& crowd, const std::string& label, const Scenario& scenario,
                           std::vector<std::string>& warnings) {
  if (crowd.area.value.empty() || crowd.direction || !crowd.state.value.empty()) return crowd.goals;
  const Shape area = Shape::parse(crowd.area);
  std::vector<Text> others;
  std::optional<std::string> entrance;
  for (const Exit& exit : scenario.exits) {
    if (!crowd.goals.empty() && std::ranges::count(crowd.goals, exit.name.value, &Text::value) == 0) continue;
    if (starts_in(crowd, area, exit, scenario)) {
      entrance = exit.name.value;
    } else {
      others.push_back(exit.name);
    }
  }
  if (!entrance) return crowd.goals;
  const bool goes_on = !crowd.inflows.empty() && crowd.goals.empty() && !others.empty();
  warnings.push_back(fmt::format("{}{} starts in exit {}, {}", crowd.name.place.empty() ? "" : crowd.name.place + ": ",
                                 label, in_quotes(*entrance),
                                 goes_on ? "so its people head for the other exits; 'goal' names theirs"
                                         : "which is its goal, so its people arrive at once"));
  return goes_on ? others : crowd.goals;
}

void warn_if_alarm_overrides(const Crowd& crowd, const std::string& label, const Scenario& scenario,
                             std::vector<std::string>& warnings) {
  if (!scenario.alarm || !scenario.alarm->state.value.empty()) return;
  if (crowd.goals.empty() && crowd.listed_goals.empty() && crowd.choose == Crowd::Choose::kQuickest) return;
  warnings.push_back(fmt::format(
      "once alarmed, the people of {} give up their goal for the quickest exit; the alarm's 'state' can name another",
      label));
}

}  // namespace crowdsim
