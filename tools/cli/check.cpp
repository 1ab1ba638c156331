#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "render/plan_preview.h"
#include "sim/api/internal.h"
#include "sim/core/text.h"
#include "sim/import/import.h"
#include "sim/io/files.h"
#include "sim/io/image_rows.h"
#include "sim/plan/reach.h"
#include "tools/cli/commands.h"
#include "tools/cli/output.h"

namespace crowdsim::cli {
namespace {

void print_plan(const Plan& plan) {
  const Position low = plan.low();
  const Position high = plan.high();
  fmt::print("plan: {:.1f} x {:.1f} m, from ({:.2f}, {:.2f}) to ({:.2f}, {:.2f})\n", high.x - low.x, high.y - low.y,
             low.x, low.y, high.x, high.y);
  for (const Level& level : plan.levels()) {
    const Region& floor = level.region;
    const size_t parts = level.shape.parts();
    if (level.is_stair()) {
      fmt::print("stair, ramp or escalator {}: from {} up to {}; seen from above, {:.2f} m/s up and {:.2f} m/s down\n",
                 in_quotes(level.name), in_quotes(plan.levels()[level.floors[0]].name),
                 in_quotes(plan.levels()[level.floors[1]].name), level.slope.up, level.slope.down);
    } else {
      fmt::print(
          "{}: {:.1f} m2; parts: {}, obstacles: {}, wall segments: {}\n",
          level.name.empty() ? "walkable" : fmt::format("floor {} at {:g} m", in_quotes(level.name), level.elevation),
          floor.area, parts, floor.rings.size() - std::min(floor.rings.size(), parts), floor.edges().size());
    }
  }
}

void print_behaviour(const World& world) {
  for (size_t i = world.exits(); i < world.targets.all.size(); ++i) {
    const Target& target = world.targets.all[i];
    const std::string name = in_quotes(world.goals.target_names()[i]);
    if (target.kind == Target::kCounter) {
      fmt::print("counter or gate {}: servers: {}, room in the queue: {}\n", name, target.servers.count,
                 target.spots.count);
    } else {
      fmt::print("place {}: {:.1f} m2, {} spots\n", name, world.targets.regions[i].area,
                 with_commas(target.spots.count));
    }
  }
  for (const Behaviour& state : world.machine.states().all()) {
    std::set<std::string> next;
    for (const Transition& transition : state.next) {
      for (const Option& to : transition.to) next.insert(in_quotes(to.name.value));
    }
    fmt::print("state {}{}{}\n", in_quotes(state.name.value), next.empty() ? "" : ": leads to ", fmt::join(next, ", "));
  }
  for (const auto& [hazard, seeds] : world.hazards)
    fmt::print("hazard {}: from {:g} s on, at {:g} m/s\n", in_quotes(hazard.name.value), hazard.starts, hazard.speed);
}

void print_world(const World& world) {
  print_plan(world.plan);
  for (size_t i = 0; i < world.exits(); ++i) {
    fmt::print("exit {}: {:.1f} m2\n", in_quotes(world.goals.exit_names()[i]), world.targets.regions[i].area);
  }
  for (size_t i = 0; i < world.doors.names.size(); ++i) {
    fmt::print("door or obstacle {}: {:.1f} m2, {} at the start; timed changes: {}\n", in_quotes(world.doors.names[i]),
               world.doors.regions[i].area, world.doors.door_states[i].shut != 0 ? "blocks" : "open",
               std::ranges::count(world.doors.events, i, &Doors::Event::door));
  }
  print_behaviour(world);
  for (const CompiledCrowd& compiled : world.crowds) {
    fmt::print("{}: {}", compiled.label, count_of_people(compiled.count - compiled.omitted.size()));
    if (compiled.area && !compiled.is_source)
      fmt::print(" on {:.1f} m2, {:.2f} per m2", compiled.area->area,
                 static_cast<double>(compiled.count) / compiled.area->area);
    fmt::print("\n");
  }
  const MeasureSetup& measure_setup = world.measure_setup;
  for (size_t i = 0; i < measure_setup.lines.size(); ++i) {
    fmt::print("line {}: {:.2f} m\n", in_quotes(measure_setup.line_names[i]),
               length(measure_setup.lines[i].b - measure_setup.lines[i].a));
  }
  for (size_t i = 0; i < measure_setup.area_names.size(); ++i) {
    fmt::print("area {}: {:.1f} m2\n", in_quotes(measure_setup.area_names[i]), measure_setup.area_sizes[i]);
  }
  if (world.navigation.cell_size() > 0) {
    fmt::print("routes: cells of {} m, {:.1f} MB\n", world.navigation.cell_size(),
               static_cast<double>(world.navigation.field_bytes()) / 1e6);
  }
  if (const Routing& routing = world.routing; routing.steps_per_job > 0) {
    fmt::print(
        "routes follow a change after {:.1f} s; {:.0f} % of people avoid jams, which are counted every {:.1f} s\n",
        to_float(routing.steps_per_job) * kTimeStep, 100 * routing.dynamic_fraction,
        to_float(routing.steps_between_counts) * kTimeStep);
  }
  fmt::print("in all: {}", count_of_people(world.people()));
  if (!world.spawns.empty()) fmt::print(", of whom {} enter later", with_commas(world.spawns.size()));
  fmt::print("\n");
}

/// Before the routes are solved, so that it can show why they fail.
void draw(const Scenario& scenario, const std::string& file) {
  const Plan plan(scenario);
  const std::vector<Shape> unreachable = unreachable_parts(scenario, plan);
  render::save_plan_preview(file, scenario, plan, unreachable);
  double area = 0;
  for (const Shape& part : unreachable) area += part.area();
  fmt::print("saved {}; {}: {:.1f} m2\n", file,
             scenario.exits.empty() ? "cut off from the largest part" : "with no way to an exit", area);
}

}  // namespace

Status check(const Setup& setup, const OutputOptions& picture) {
  if (!picture.file.empty()) {
    if (extension_of(picture.file) != ".png")
      throw InputError("--picture", in_quotes(picture.file) + " must end in .png");
    std::error_code ignored;
    if (std::filesystem::equivalent(picture.file, setup.scenario, ignored))
      throw InputError(picture.file, "this is the plan itself");
    require_free(picture.file, picture.overwrite);
  }
  Scenario scenario = load_scenario(setup.scenario, setup.overrides);
  print_warnings(std::exchange(scenario.warnings, {}));
  if (!picture.file.empty()) draw(scenario, picture.file);
  if (scenario.ground) static_cast<void>(size_of_ground_image(scenario.ground->image.value));
  if (scenario.crowds.empty() && scenario.exits.empty() && plan_format_of(setup.scenario)) {
    print_plan(Plan(scenario));
    return kDone;
  }
  const Simulation simulation(scenario, setup.compute);
  print_warnings(world_of(simulation).warnings);
  fmt::print("{}: model {}, seed {}\n", world_of(simulation).name, simulation.model().name.value,
             world_of(simulation).seed);
  print_world(world_of(simulation));
  return kDone;
}

}  // namespace crowdsim::cli
