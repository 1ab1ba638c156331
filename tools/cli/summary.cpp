#include "tools/cli/summary.h"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "sim/core/text.h"
#include "tools/cli/output.h"

namespace crowdsim::cli {
namespace {

using Json = nlohmann::ordered_json;

std::vector<Jam> jams_at(const Simulation& simulation, Ending ending) {
  return ending == Ending::kStalled ? simulation.jams() : std::vector<Jam>{};
}

}  // namespace

void save_summary(const std::filesystem::path& file, const Start& run, Ending ending, const Json& repeat) {
  const Simulation& simulation = run.simulation;
  const Layout& layout = simulation.layout();
  const PlanInfo& plan = layout.plan;
  const Statistics end = simulation.statistics();
  const std::vector<Jam> jams = jams_at(simulation, ending);
  Json summary = describe_run(simulation);
  summary.update({{"spawned", end.spawned},
                  {"arrived", end.arrived},
                  {"remaining", end.remaining},
                  {"to_enter", end.to_enter},
                  {"deferred", end.deferred},
                  {"no_route", end.no_route},
                  {"time_s", end.time()},
                  {"clear_time_s", end.finished() ? Json(end.time()) : Json()},
                  {"stalled", !jams.empty()},
                  {"interrupted", ending == Ending::kStopped},
                  {"exits", Json::object()},
                  {"lines", Json::object()},
                  {"jams", Json::array()}});
  for (size_t i = 0; i < end.exits.size(); ++i) summary["exits"][layout.exits[i].name] = end.exits[i];
  auto line = layout.lines.begin();
  for (const std::vector<Crossing>& crossings : simulation.crossings()) {
    const std::optional<Flow> flow = steady_flow(crossings);
    summary["lines"][line++->name] = {{"crossed", crossings.size()},
                                      {"flow_per_s", flow ? Json(flow->per_second) : Json()}};
  }
  for (const Jam& jam : jams) {
    summary["jams"].push_back({{"x", jam.position.x}, {"y", jam.position.y}, {"people", jam.people}});
    if (plan.floors > 1) summary["jams"].back()["floor"] = plan.levels[jam.floor].name;
  }
  for (uint32_t i = 0; plan.floors > 1 && i < plan.floors; ++i) summary["floors"].push_back(plan.levels[i].name);
  for (size_t i = 0; i < end.states.size(); ++i) summary["states"][simulation.state_names()[i]] = end.states[i];
  auto counter = layout.counters.begin();
  for (const Service& service : end.counters) {
    summary["counters"][counter++->name] = {{"served", service.served},
                                            {"queuing", service.queuing},
                                            {"longest_queue", service.longest_queue},
                                            {"mean_wait_s", service.mean_wait},
                                            {"mean_service_s", service.mean_service}};
  }
  if (run.map) summary["map"] = {{"cell_m", run.map->cell}, {"threshold_per_m2", run.map->threshold}};
  for (const auto [version, until] : run.record.earlier_laws)
    summary["earlier_laws"].push_back({{"law_version", version}, {"until_s", until}});
  summary["repeat"] = repeat;
  save_json(file, summary);
}

void print_summary(const Simulation& simulation, Ending ending, const std::filesystem::path& folder) {
  const Statistics end = simulation.statistics();
  fmt::print("{} of {} arrived after {:.2f} s{}; results are in {}\n", with_commas(end.arrived),
             with_commas(end.spawned), end.time(), ending == Ending::kStopped ? " (interrupted)" : "", folder.string());
  if (end.no_route > 0) fmt::print("waiting with no route: {}\n", count_of_people(end.no_route));
  const PlanInfo& plan = simulation.layout().plan;
  const std::vector<DensityCell> cells = simulation.density_map();
  if (const auto worst = std::ranges::max_element(cells, {}, &DensityCell::peak_pressure);
      worst != cells.end() && worst->seconds_dangerous > 0) {
    fmt::print("dangerous pressure: up to {:.0f} N/m near ({:.1f}, {:.1f}){}, from {:.0f} s\n", worst->peak_pressure,
               worst->centre.x, worst->centre.y,
               plan.floors > 1 ? " on " + in_quotes(plan.levels[worst->level].name) : "", worst->dangerous_from);
  }
  for (const Jam& jam : jams_at(simulation, ending)) {
    fmt::print("stalled: {} near ({:.1f}, {:.1f}){}\n", count_of_people(jam.people), jam.position.x, jam.position.y,
               plan.floors > 1 ? " on " + in_quotes(plan.levels[jam.floor].name) : "");
  }
}

}  // namespace crowdsim::cli
