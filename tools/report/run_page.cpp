#include "tools/report/run_page.h"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "sim/core/text.h"
#include "sim/scenes/used_inputs.h"
#include "tools/report/chart.h"
#include "tools/report/html.h"
#include "tools/report/maps.h"

namespace crowdsim::report {
namespace {

/// These people went through one exit or across one line, in order of time.
struct Stream {
  std::string name;
  std::vector<Crossing> crossings;
};

std::vector<Stream> streams_of(Simulation& simulation) {
  const Layout& layout = simulation.layout();
  std::vector<Stream> streams;
  streams.reserve(layout.exits.size() + layout.lines.size());
  for (const Feature& exit : layout.exits) streams.push_back({"Exit " + exit.name, {}});
  for (const auto [id, step, exit] : simulation.take_arrivals()) {
    if (exit != kNoIndex) streams[exit].crossings.push_back({id, step});
  }
  auto line = layout.lines.begin();
  for (std::vector<Crossing>& crossings : simulation.crossings())
    streams.push_back({"Line " + line++->name, std::move(crossings)});
  std::ranges::stable_sort(streams, std::greater{}, [](const Stream& stream) { return stream.crossings.size(); });
  return streams;
}

Trace flow_trace(const Stream& stream, double span, double end) {
  Trace trace{stream.name, {}};
  const auto by = [&](double time) {
    return static_cast<double>(std::ranges::upper_bound(stream.crossings, first_step_from(time), {}, &Crossing::step) -
                               stream.crossings.begin());
  };
  for (int i = 0; i * span < end; ++i)
    trace.points.push_back({(i + 0.5) * span, (by((i + 1) * span) - by(i * span)) / span});
  return trace;
}

std::string flow_section(Simulation& simulation, double end) {
  const std::vector<Stream> streams = streams_of(simulation);
  if (streams.empty()) return "";
  const double span = round_above(std::max(end / 30, 2.0));
  Chart chart{"Time (s)", "People a second"};
  std::vector<std::vector<std::string>> rows{{"", "People", "Steady flow (per s)", "First (s)", "Last (s)"}};
  for (const Stream& stream : streams) {
    const std::vector<Crossing>& crossings = stream.crossings;
    rows.push_back({stream.name, with_commas(crossings.size()), "", "", ""});
    if (crossings.empty()) continue;
    if (const std::optional<Flow> flow = steady_flow(crossings))
      rows.back()[2] = fmt::format("{:.2f}", flow->per_second);
    rows.back()[3] = fmt::format("{:.1f}", seconds_at(crossings.front().step));
    rows.back()[4] = fmt::format("{:.1f}", seconds_at(crossings.back().step));
    if (chart.traces.size() < kMostTraces) chart.traces.push_back(flow_trace(stream, span, end));
  }
  return element("h2", "Flows") +
         figure(drawn(chart), fmt::format("The busiest exits and lines, as means over {:g} s. The steady flow is that "
                                          "from the 10th to the 90th per cent of the people.",
                                          span)) +
         table(rows);
}

}  // namespace

RunSections run_sections(const Rerun& rerun, const study::RunManifest& manifest, double time, const std::string& hash) {
  constexpr double kSamples = 400;
  const bool copied = manifest.scenario == study::kScenarioCopy;
  Scenario scenario =
      load_scenario(copied ? (rerun.folder / manifest.scenario).string() : manifest.scenario, manifest.overrides);
  const DensityMap map{map_cell_for(scenario), scenario.map.value_or(DensityMap{}).threshold};
  scenario.map = map;
  Simulation simulation(scenario, rerun.compute);
  Chart chart{"Time (s)", "People", {{"In the plan", {}}, {"Arrived", {}}}};
  simulation.run(time, [&](const Statistics& now) {
    rerun.progress(now.time(), time);
    chart.traces[0].points.push_back({now.time(), static_cast<double>(now.remaining)});
    chart.traces[1].points.push_back({now.time(), static_cast<double>(now.arrived)});
    return static_cast<int>(first_step_from(time / kSamples)) + 1;
  });
  const Statistics end = simulation.statistics();
  const bool stalled = rerun.stalled && !end.finished();
  const bool same = hash_text(simulation.state_hash()) == hash;
  return {
      drawn(chart), map_sections(simulation, map, stalled) + flow_section(simulation, end.time()),
      same ? element("p", "The run was repeated for this page, and ended with the same state hash.")
           : fmt::format(
                 "<p>{}</p>",
                 element("strong", "The run was repeated for this page by crowdsim " CROWDSIM_VERSION
                                   ", and ended in another state. Its maps, jams and flows are those of the repeat."))};
}

std::string repeat_section(const std::filesystem::path& folder, const study::RunManifest& manifest,
                           const std::vector<std::pair<std::string, std::string>>& commands,
                           const std::vector<std::vector<std::string>>& facts) {
  constexpr size_t kLargestEmbedded = 20 << 20;
  constexpr size_t kLargestShown = 1 << 16;
  // A report is sent to others, so it never holds the inputs as they were written.
  std::map<std::string, std::optional<std::string>> files;
  if (manifest.scenario == study::kScenarioCopy) files = used_inputs(folder / manifest.scenario, manifest.overrides);
  std::string html = element("h2", "To repeat it") + table(facts);
  std::vector<std::string> links;
  links.reserve(files.size());
  for (const auto& [name, bytes] : files) {
    links.push_back(bytes && bytes->size() <= kLargestEmbedded
                        ? download(name, *bytes)
                        : escaped(name) + " (not in this page; it is with the results)");
  }
  if (!links.empty()) html += fmt::format("<p>Save these in one folder: {}.</p>", fmt::join(links, ", "));
  for (const auto& [label, command] : commands) html += element("p", label) + element("pre", command);
  if (const std::optional<std::string>& text = files[study::kScenarioCopy]; text && text->size() <= kLargestShown)
    html += fmt::format("<details>{}{}</details>", element("summary", "The scenario"), element("pre", *text));
  return html;
}

std::string run_page(Rerun rerun, const study::Json& summary) {
  const auto text = [&](const char* key) { return summary.at(key).get<std::string>(); };
  const auto count = [&](const char* key) { return with_commas(summary.at(key).get<uint64_t>()); };
  study::RunManifest manifest = study::load_manifest(rerun.folder, summary.at("repeat"));
  const double time = summary.at("time_s");
  const bool cleared = !summary.at("clear_time_s").is_null();
  rerun.stalled = summary.at("stalled");
  manifest.overrides.seed = summary.at("seed").get<uint64_t>();
  manifest.until = cleared || rerun.stalled ? std::nullopt : std::optional(time);
  const RunSections run = run_sections(rerun, manifest, time, text("state_hash"));
  return page(std::filesystem::path(text("scenario")).filename().string(),
              key_figures({{fmt::format("{:.2f} s", time), cleared         ? "until all had arrived"
                                                           : rerun.stalled ? "until the crowd stalled"
                                                                           : "until the run was stopped"},
                           {count("spawned"), "people"},
                           {count("arrived"), "arrived"},
                           {count("remaining"), "remaining"}}) +
                  run.check + element("h2", "Clearance") +
                  figure(run.clearance, "One run, with one seed. 'crowdsim sweep' shows the spread between seeds.") +
                  run.details +
                  repeat_section(rerun.folder, manifest,
                                 {{"Any back end gives the same hash.",
                                   fmt::format("crowdsim run {} --out again", manifest.arguments())}},
                                 {{"crowdsim", "Model", "Ran on", "State hash"},
                                  {text("version"), text("model"), text("device"), text("state_hash")}}));
}

}  // namespace crowdsim::report
