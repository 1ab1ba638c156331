#include "sim/world/world.h"

#include <fmt/format.h>

#include <algorithm>

#include "sim/core/memory.h"
#include "sim/core/text.h"
#include "sim/error.h"
#include "sim/world/placement.h"
#include "sim/world/population.h"

namespace crowdsim {
namespace {

template <class Named>
void require_unique_names(const std::vector<Named>& all, const char* kind) {
  std::map<std::string_view, std::string_view> seen;
  for (const Named& one : all) {
    if (one.name.value.empty()) continue;
    if (const auto [first, is_new] = seen.emplace(one.name.value, one.name.place); !is_new) {
      throw InputError(one.name.place, fmt::format("duplicate {} name {}, first used at {}", kind,
                                                   in_quotes(one.name.value), first->second));
    }
  }
}

std::vector<Group> groups_of(const Scenario& scenario, const Plan& plan, GoalTable& goals) {
  const ModelInfo& model = find_model(scenario.model.name);
  std::vector<Group> groups;
  for (const Crowd& crowd : scenario.crowds) {
    const std::string label =
        "crowd " + (crowd.name.value.empty() ? std::to_string(groups.size() + 1) : in_quotes(crowd.name.value));
    Group group{crowd.name.value,   label, crowd.name.place, Traits(crowd, model, scenario.seed, goals), std::nullopt,
                crowd.people.size()};
    if (!crowd.area.value.empty()) {
      const Region& area = group.area.emplace(plan.clip(crowd.area, "the area of " + label));
      group.count = crowd.density ? static_cast<uint64_t>(std::llround(*crowd.density * area.area)) : crowd.count;
    }
    groups.push_back(std::move(group));
  }
  return groups;
}

void scale_to(uint64_t total, std::vector<Group>& groups, const std::string& name) {
  uint64_t listed = 0;
  for (const Group& group : groups) listed += group.area ? 0 : group.count;
  const bool scalable = std::ranges::any_of(groups, [](const Group& group) { return group.area.has_value(); });
  if (total < listed || (total > listed && !scalable)) {
    throw InputError(name,
                     fmt::format("cannot scale to {}: only crowds with an area scale, and {} are listed one by one",
                                 count_of_people(total), with_commas(listed)));
  }
  const std::vector<uint64_t> shares = share_among_areas(total - listed, groups);
  for (size_t i = 0; i < groups.size(); ++i) {
    if (groups[i].area) groups[i].count = shares[i];
  }
}

Routing routing_for(double wary_share, const Navigation& navigation, uint64_t people) {
  if (navigation.fields().empty()) return {};
  // A CPU gets through about 100,000 cells in a few milliseconds, and takes about as long for a person's step as for
  // three cells. So a job holds up no frame, and counts cost a share of the run.
  const double cells = static_cast<double>(navigation.fields().size()) * navigation.raster()->grid().cells();
  const double job = std::clamp(cells / 100'000, 6.0, 120.0);
  const double between =
      std::max({job, std::clamp(cells / static_cast<double>(people + 1), 60.0, 300.0), cells / 50'000});
  return {wary_share, static_cast<int32_t>(job), static_cast<int32_t>(between)};
}

}  // namespace

WallIndex World::walls_with(const Doors& all_doors) const {
  return {plan.walkable(), seam.period == 0 ? plan.walkable().edges() : edges_round(plan.walkable(), seam),
          plan.extent(), all_doors.regions};
}

World::World(const Scenario& scenario, Processor& processor)
    : name(scenario.name),
      seed(scenario.seed),
      plan(scenario.walkable),
      goals(scenario.exits),
      route_cell(scenario.route_cell) {
  require_unique_names(scenario.exits, "exit");
  require_unique_names(scenario.crowds, "crowd");
  require_unique_names(scenario.lines, "line");
  require_unique_names(scenario.areas, "area");
  if (scenario.periodic) {
    if (!scenario.exits.empty())
      throw InputError(scenario.exits[0].name.place, "a periodic plan has no exits; give its crowds a 'direction'");
    seam = seam_of(plan.walkable(), scenario.walkable.place);
  }
  for (const Door& door : scenario.doors) doors.add(door, plan);
  if (scenario.periodic || !scenario.doors.empty()) own_walls = walls_with(doors);
  groups = groups_of(scenario, plan, goals);
  if (scenario.agents) scale_to(*scenario.agents, groups, name);

  uint64_t people = 0;
  float widest = kSmallestRadius;
  for (const Group& group : groups) {
    // A crowd that is too large for its area is refused later, with the more useful number.
    people +=
        group.area ? std::min(group.count, packing_bound(*group.area, group.traits.largest_radius())) : group.count;
    widest = std::max(widest, group.traits.largest_radius());
  }
  require_room(people, people_that_fit_host(), "memory");
  instruments = Instruments(scenario, plan, people);

  for (const Exit& exit : scenario.exits)
    exits.push_back(plan.clip_exit(exit.area, "exit " + in_quotes(exit.name.value), widest));
  for (const Zone& zone : scenario.zones) zones.push_back(plan.clip(zone.area, label_of(zone)));
  navigation = Navigation(scenario, plan, exits, goals.keys(), processor);
  routing = routing_for(scenario.avoid_jams, navigation, people);
  if (routing.wary_share > 0) census = CensusGrid(plan, *navigation.raster(), navigation.terrains().front());
  if (!scenario.route_cell && navigation.cell_size() > kFinestRouteCell) {
    warnings.push_back(
        fmt::format("routes use cells of {} m to save memory, and may miss narrow gaps; 'route_cell' sets the size",
                    navigation.cell_size()));
  }
  populate(*this, scenario);
}

}  // namespace crowdsim
