#include "tools/report/run_page.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "crowdsim/output.h"
#include "sim/core/text.h"
#include "sim/scenes/used_inputs.h"
#include "tools/report/chart.h"
#include "tools/report/html.h"
#include "tools/report/maps.h"
#include "tools/report/notices.h"

namespace crowdsim::report {
namespace {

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

std::string exit_section(const RunFigures& figures) {
  if (figures.layout.exits.empty()) return "";
  std::vector<std::vector<std::string>> rows{{"Exit", "Width (m)"}};
  for (const ExitInfo& exit : figures.layout.exits)
    rows.push_back({exit.name, exit.width && figures.exits_are_doors ? fmt::format("{:.2f}", *exit.width) : "none"});
  return element("h2", "Exits") +
         element("p", figures.exits_are_doors
                          ? "An exit against a wall or in an opening is a door of this width. One with no width lies "
                            "in open floor, and passes any number of people at once."
                          : "Under this run's law no exit had a width: each passed any number of people at once.") +
         table(rows);
}

std::string flow_section(std::vector<Stream> streams, double end) {
  std::ranges::stable_sort(streams, std::greater{}, [](const Stream& stream) { return stream.crossings.size(); });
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
         figure(
             drawn(chart),
             fmt::format(
                 "The busiest exits and lines, as means over {:g} s. The steady flow is that "
                 "from the 10th to the 90th per cent of the people of each wave, without the idle time between waves.",
                 span)) +
         table(rows);
}

std::string clearance_chart(const std::vector<CountSample>& counts) {
  constexpr size_t kMostPoints = 400;
  const size_t every = counts.size() / kMostPoints + 1;
  Chart chart{"Time (s)", "People", {{"In the plan", {}}, {"Arrived", {}}}};
  for (size_t i = 0; i < counts.size(); ++i) {
    if (i % every != 0 && i + 1 != counts.size()) continue;
    chart.traces[0].points.push_back({counts[i].time, static_cast<double>(counts[i].remaining)});
    chart.traces[1].points.push_back({counts[i].time, static_cast<double>(counts[i].arrived)});
  }
  return drawn(chart);
}

}  // namespace

std::string detail_sections(const RunFigures& figures) {
  return map_sections(figures) + exit_section(figures) + flow_section(figures.streams, figures.end);
}

bool is_repeatable(const study::Json& stored) {
  return study::law_version_of(stored) == kLawVersion && !stored.contains("earlier_laws");
}

std::string law_notice(const study::Json& stored) {
  if (is_repeatable(stored)) return "";
  std::string text = "These results were made under ";
  for (const study::Json& earlier : stored.value("earlier_laws", study::Json::array()))
    text += fmt::format("version {} of the law until {:.2f} s, and then under ", study::law_version_of(earlier),
                        earlier.at("until_s").get<double>());
  text +=
      fmt::format("version {} of the law. This crowdsim has version {}, so the commands below will give other results.",
                  study::law_version_of(stored), kLawVersion);
  return fmt::format("<p>{}</p>", element("strong", text));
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

std::string run_page(const std::filesystem::path& folder, const study::Json& summary, const Compute& compute) {
  const auto text = [&](const char* key) { return summary.at(key).get<std::string>(); };
  const auto count = [&](const char* key) { return with_commas(summary.at(key).get<uint64_t>()); };
  study::RunManifest manifest = study::load_manifest(folder, summary.at("repeat"));
  const double time = summary.at("time_s");
  const bool cleared = !summary.at("clear_time_s").is_null();
  const bool stalled = summary.at("stalled");
  manifest.overrides.seed = summary.at("seed").get<uint64_t>();
  manifest.until = cleared || stalled ? std::nullopt : std::optional(time);
  const RunFigures figures = stored_figures(folder, summary, manifest, compute);
  std::vector<std::pair<std::string, std::string>> keys{
      {fmt::format("{:.2f} s", time), cleared   ? "until all had arrived"
                                      : stalled ? "until the crowd stalled"
                                                : "until the run was stopped"},
      {count("spawned"), "people"},
      {count("arrived"), "arrived"},
      {count("remaining"), "remaining"}};
  if (summary.at("to_enter") != 0) keys.emplace_back(count("to_enter"), "yet to enter");
  return page(std::filesystem::path(text("scenario")).filename().string(),
              key_figures(keys) + law_notice(summary) + pressure_notice(figures) + entry_notice(summary) +
                  warning_section(summary) + element("h2", "Clearance") +
                  figure(clearance_chart(figures.counts),
                         "One run, with one seed. 'crowdsim sweep' shows the spread between seeds.") +
                  detail_sections(figures) +
                  repeat_section(folder, manifest,
                                 {{"Any back end gives the same hash.",
                                   fmt::format("crowdsim run {} --out again", manifest.arguments())}},
                                 {{"crowdsim", "Law", "Model", "Ran on", "State hash"},
                                  {text("version"), std::to_string(study::law_version_of(summary)), text("model"),
                                   text("device"), text("state_hash")}}));
}

}  // namespace crowdsim::report
