#include "tools/cli/summary.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "sim/api/internal.h"
#include "sim/api/results.h"
#include "sim/api/stall.h"
#include "sim/core/text.h"
#include "sim/world/world.h"
#include "tools/cli/output.h"
#include "tools/cli/progress.h"
#include "tools/cli/results_folder.h"

namespace crowdsim::cli {
namespace {

using Json = nlohmann::ordered_json;

Json summarise(const Simulation& simulation, const Statistics& end, const std::vector<Jam>& jams) {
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
                  {"interrupted", was_interrupted() && !end.finished()},
                  {"exits", Json::object()},
                  {"lines", Json::object()},
                  {"jams", Json::array()}});
  for (size_t i = 0; i < end.exits.size(); ++i)
    summary["exits"][world_of(simulation).goals.exit_names()[i]] = end.exits[i];
  size_t line = 0;
  for (const std::vector<Passage>& passages : passages_of(simulation)) {
    const std::optional<Flow> flow = flow_of(passages);
    summary["lines"][world_of(simulation).measure_setup.line_names[line++]] = {
        {"crossed", passages.size()}, {"flow_per_s", flow ? Json(flow->per_second) : Json()}};
  }
  const World& world = world_of(simulation);
  for (const Jam& jam : jams) {
    summary["jams"].push_back({{"x", jam.position.x}, {"y", jam.position.y}, {"people", jam.people}});
    if (world.plan.floors() > 1) summary["jams"].back()["floor"] = world.plan.levels()[jam.floor].name;
  }
  for (uint32_t i = 0; world.plan.floors() > 1 && i < world.plan.floors(); ++i)
    summary["floors"].push_back(world.plan.levels()[i].name);
  for (size_t i = 0; i < end.states.size(); ++i) summary["states"][simulation.state_names()[i]] = end.states[i];
  auto name = world.goals.target_names().end() - std::ssize(end.counters);
  for (const Service& service : end.counters) {
    summary["counters"][*name++] = {{"served", service.served},
                                    {"queuing", service.queuing},
                                    {"longest_queue", service.longest_queue},
                                    {"mean_wait_s", service.mean_wait},
                                    {"mean_service_s", service.mean_service}};
  }
  return summary;
}

}  // namespace

void report_end(const Simulation& simulation, const std::filesystem::path& folder, bool stalled, const Json& manifest) {
  const std::vector<Jam> jams = stalled ? find_jams(simulation) : std::vector<Jam>{};
  const Statistics end = simulation.statistics();
  Json summary = summarise(simulation, end, jams);
  summary["repeat"] = manifest;
  save_json(folder / kSummaryFile, summary);
  fmt::print("{} of {} arrived after {:.2f} s{}; results are in {}\n", with_commas(end.arrived),
             with_commas(end.spawned), end.time(), was_interrupted() ? " (interrupted)" : "", folder.string());
  if (end.no_route > 0) fmt::print("waiting with no route: {}\n", count_of_people(end.no_route));
  const Plan& plan = world_of(simulation).plan;
  for (const Jam& jam : jams) {
    fmt::print("stalled: {} near ({:.1f}, {:.1f}){}\n", count_of_people(jam.people), jam.position.x, jam.position.y,
               plan.floors() > 1 ? " on " + in_quotes(plan.levels()[jam.floor].name) : "");
  }
}

}  // namespace crowdsim::cli
