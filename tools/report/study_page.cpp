#include "tools/report/study_page.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "sim/core/text.h"
#include "tools/report/chart.h"
#include "tools/report/html.h"
#include "tools/report/maps.h"
#include "tools/report/notices.h"
#include "tools/study/stored_files.h"
#include "tools/study/summary.h"

namespace crowdsim::report {
namespace {

using study::Json;
using study::Outcome;
using study::Series;

constexpr size_t kMostRows = 500;

std::vector<study::Job> jobs_in(const Json& head) {
  std::vector<study::Job> jobs;
  for (const Json& series : head.value("series", Json::array())) {
    const auto first = series.get<study::Job>();
    const size_t runs = std::min(series.at("runs").get<size_t>(), 2 * study::kMostRuns);
    std::ranges::move(study::jobs_for({first.choice}, first.seed, runs), std::back_inserter(jobs));
  }
  return jobs;
}

/// Returns at most `most` of them, evenly spread.
template <class T>
std::vector<T> some_of(const std::vector<T>& all, size_t most) {
  if (all.size() <= most) return all;
  std::vector<T> some(most);
  for (size_t i = 0; i < most; ++i) some[i] = all[i * (all.size() - 1) / (most - 1)];
  return some;
}

Trace clearance_trace(const Series& series) {
  Trace trace{study::label_of(series.choice), {}};
  for (size_t part = 0; part <= study::kCurveParts; ++part) {
    std::vector<double> times;
    for (const Outcome* run : series.runs) {
      if (!run->hash.empty()) times.push_back(part < run->curve.size() ? run->curve[part] : HUGE_VAL);
    }
    std::ranges::sort(times);
    const auto at = [&](double fraction) {
      return Position{study::quantile_of(times, fraction),
                      100 - 100.0 * static_cast<double>(part) / study::kCurveParts};
    };
    if (std::isfinite(at(0.5).x)) trace.points.push_back(at(0.5));
    if (!std::isfinite(at(0.95).x)) continue;
    trace.band.insert(trace.band.begin(), at(0.05));
    trace.band.push_back(at(0.95));
  }
  return trace;
}

std::string histogram(const study::ClearTimes& all) {
  const std::vector<double>& times = all.cleared;
  if (times.size() < 2) return "";
  const double width = round_above(std::max((times.back() - times.front()) / (3 * std::cbrt(times.size())), 0.05));
  Trace bars{"", {}, {}, Trace::Form::kBars};
  const auto before = [&](double time) {
    return static_cast<double>(std::ranges::lower_bound(times, time) - times.begin());
  };
  for (auto bin = static_cast<int64_t>(times.front() / width);
       bars.points.empty() || bars.points.back().x <= times.back(); ++bin) {
    const double from = static_cast<double>(bin) * width;
    bars.points.push_back({from, before(static_cast<double>(bin + 1) * width) - before(from)});
  }
  return figure(
      drawn({"Time to clear (s)", "Runs", {bars}}),
      "How the time to clear is spread over the seeds." +
          (times.size() == all.ranked.size() ? ""
                                             : fmt::format(" It leaves out the slowest: {} did not clear.",
                                                           count_of(all.ranked.size() - times.size(), "run"))));
}

/// Charts the mean of a result along one range, with a trace for each choice of the others.
std::string response(const std::vector<Series>& all, const std::string& name, const std::string& result) {
  std::map<study::Choice, std::map<double, study::Estimate>> lines;
  for (const Series& series : all) {
    const std::vector<double> values = series.values(result);
    study::Choice others = series.choice;
    if (values.size() == series.runs.size() && others.erase(name) > 0)
      lines[others].emplace(series.choice.at(name), study::mean_of(values));
  }
  Chart chart{name, "Mean " + result, {}, false};
  for (const auto& [others, means] : lines) {
    if (means.size() < 2) continue;
    Trace& trace = chart.traces.emplace_back(Trace{study::label_of(others), {}, {}, Trace::Form::kDots});
    for (const auto& [x, mean] : means) {
      trace.points.push_back({x, mean.value});
      if (std::isnan(mean.low)) continue;
      trace.band.insert(trace.band.begin(), {x, mean.low});
      trace.band.push_back({x, mean.high});
    }
  }
  chart.traces = some_of(chart.traces, kMostTraces);
  return chart.traces.empty()
             ? ""
             : figure(drawn(chart), "With its 95 % confidence interval, where every run gave a result.");
}

std::string times_table(const std::vector<Series>& all) {
  std::vector<std::vector<std::string>> rows{
      {"", "Cleared", "Mean (s)", "Median (s)", "95th percentile (s)", "Longest (s)"}};
  for (const Series& series : some_of(all, kMostRows)) {
    const study::ClearTimes times(series);
    const std::string seeds =
        fmt::format("seeds {} to {}", series.runs.front()->job.seed, series.runs.back()->job.seed);
    rows.push_back({series.choice.empty() ? seeds : fmt::format("{}; {}", study::label_of(series.choice), seeds),
                    fmt::format("{} of {}", times.cleared.size(), series.runs.size()), times.mean_text(),
                    times.percentile_text(0.5), times.percentile_text(0.95), times.quantile_text(1)});
  }
  return table(rows) + element("p", fmt::format("A run that did not clear ranks as the slowest. In brackets are 95 % "
                                                "confidence intervals; '?' needs more runs, or longer ones.{}",
                                                all.size() > kMostRows ? " summary.csv has all rows." : ""));
}

std::string trouble_section(const std::vector<Series>& all, const std::filesystem::path& scenario) {
  std::vector<std::vector<std::string>> rows;
  for (const Series& series : all) {
    for (const Outcome* run : series.runs) {
      if (run->status >= Outcome::Status::kStalled)
        rows.push_back({std::to_string(run->job.seed), study::label_of(series.choice), run->status_name(),
                        without_folders(run->error, scenario)});
    }
  }
  if (rows.empty()) return "";
  const std::string title = fmt::format("{} went wrong", count_of(rows.size(), "run"));
  rows = some_of(rows, 20);
  rows.insert(rows.begin(), {"Seed", "With", "Status", "Cause"});
  return element("h2", title) + table(rows);
}

std::string optimum_section(const Json& optimum) {
  const auto estimate = [&](const char* key) {
    const auto part = [&](const char* name) {
      return optimum.at(key).at(name).is_null() ? NAN : optimum.at(key).at(name).get<double>();
    };
    return study::estimate_text({part("mean"), part("low"), part("high")});
  };
  return key_figures({{study::label_of(optimum.at("best")), "is the best found"},
                      {estimate("result"), optimum.at("minimise").get<std::string>() + " on fresh seeds"},
                      {estimate("change"), "change from " + study::label_of(optimum.at("start"))}}) +
         element("p", fmt::format("Verdict on fresh seeds: {}.", optimum.at("verdict").get<std::string>()));
}

std::string overview(const std::vector<Series>& all, size_t wanted) {
  Series every;
  for (const Series& series : all) every.runs.insert(every.runs.end(), series.runs.begin(), series.runs.end());
  const study::ClearTimes times(every);
  const std::vector<double>& least = times.least;
  std::vector<std::pair<std::string, std::string>> keys{
      {with_commas(every.runs.size()), every.runs.size() < wanted ? "runs done, of " + with_commas(wanted) : "runs"},
      {with_commas(times.cleared.size()), "cleared"}};
  if (!times.cleared.empty()) {
    keys.emplace_back(fmt::format("{:.1f} to {}{:.1f} s", times.cleared.front(),
                                  times.cleared.size() < least.size() ? "over " : "", least.back()),
                      "to clear");
  }
  if (all.size() == 1 && !least.empty()) keys.emplace_back(times.mean_text(" s"), "on average");
  return key_figures(keys);
}

/// Returns a run that stalled, or else the one that took longest. It is null if none ran.
const Outcome* worst_run(const std::vector<Series>& all) {
  const auto badness = [](const Outcome* run) {
    return std::tuple{run->status, run->result("time_s"), run->result("remaining")};
  };
  const Outcome* worst = nullptr;
  for (const Series& series : all) {
    for (const Outcome* run : series.runs) {
      if (!run->hash.empty() && (worst == nullptr || badness(run) > badness(worst))) worst = run;
    }
  }
  return worst;
}

/// Repeats a run, and returns its maps, jams and flows only if it ends with the same state hash.
std::optional<std::string> repeated_details(const Rerun& rerun, const study::RunManifest& manifest,
                                            const Outcome& run) {
  Scenario scenario = stored_scenario(rerun.folder, manifest);
  DensityMap map = scenario.map.value_or(DensityMap{});
  map.cell = map_cell_for(describe_plan(scenario), map.cell);
  scenario.map = map;
  Simulation simulation(scenario, rerun.compute);
  const double end = run.result("time_s");
  simulation.run(end, [&](const Statistics& now) {
    rerun.progress(now.time(), end);
    return kStepsPerSecond;
  });
  if (hash_text(simulation.state_hash()) != run.hash) return std::nullopt;
  return detail_sections(figures_of(simulation, map, run.status == Outcome::Status::kStalled));
}

/// The tables are written after the journal, so they never have more runs than it.
void require_whole_journal(const std::filesystem::path& folder, size_t runs) {
  study::rows_in(folder / study::kStudySummaryFile);
  const uint64_t rows = study::rows_in(folder / study::kRunsFile).value_or(0);
  if (runs >= rows) return;
  throw InputError((folder / study::kJournalFile).string(),
                   fmt::format("it has {}, where {} has {}; it is cut short. Repeat the study's command to fill it up",
                               count_of(runs, "run"), study::kRunsFile, with_commas(rows)));
}

std::string study_command(const Json& head, const study::RunManifest& manifest) {
  std::string command = fmt::format("crowdsim {} {} --runs {}", study::shell_word(head.at("command")),
                                    manifest.arguments(), head.at("runs").get<size_t>());
  for (const Json& range : head.at("vary")) command += fmt::format(" --vary {}", study::shell_word(range));
  if (head.contains("minimise")) command += fmt::format(" --minimise {}", study::shell_word(head.at("minimise")));
  return command + " --out again";
}

}  // namespace

std::string study_page(const Rerun& rerun, const Json& head) {
  const study::RunManifest manifest = study::load_manifest(rerun.folder, head.at("repeat"));
  const study::Outcomes outcomes = study::read_journal(rerun.folder / study::kJournalFile);
  require_whole_journal(rerun.folder, outcomes.size());
  const std::vector<study::Job> jobs = jobs_in(head);
  const std::vector<Series> all = study::series_of(jobs, outcomes);
  if (all.empty())
    throw InputError(rerun.folder.string(), "no run of this study has ended yet; repeat its command to go on");
  // An optimisation ends with the start and then the winner, on fresh seeds.
  const bool optimised = head.contains("optimum") && all.size() > 1;
  const bool moved = optimised && head["optimum"].at("best") != head["optimum"].at("start");
  const std::vector<Series> shown =
      optimised ? std::vector(all.end() - (moved ? 2 : 1), all.end()) : some_of(all, kMostTraces);

  std::string html = (optimised ? optimum_section(head["optimum"]) : overview(all, jobs.size())) + law_notice(head) +
                     warning_section(head);
  Chart clearance{"Time (s)", "Not yet arrived (%)"};
  for (const Series& series : shown) clearance.traces.push_back(clearance_trace(series));
  html += element("h2", "Clearance") + figure(drawn(clearance),
                                              "The median time at which each share had arrived, within the band from "
                                              "the 5th to the 95th percentile of the runs.");
  if (all.size() == 1) html += histogram(study::ClearTimes(all.front()));
  for (const auto& [name, value] : all.front().choice)
    html += response(all, name, head.value("minimise", study::kClearTime));
  html += times_table(all) + trouble_section(all, head.at("scenario").get<std::string>());

  std::vector<std::pair<std::string, std::string>> commands{
      {"The whole study. Any back end and any number of machines give the same rows.", study_command(head, manifest)}};
  const Outcome* worst = worst_run(optimised ? std::vector{all.back()} : all);
  if (worst != nullptr) {
    const study::RunManifest one{manifest.scenario, worst->job.applied_to(manifest.overrides), manifest.until};
    const std::optional<std::string> details =
        is_repeatable(head) ? repeated_details(rerun, one, *worst) : std::nullopt;
    html += element("h2", optimised ? "The winner's slowest run" : "The slowest run") +
            element("p", fmt::format("It had seed {}{}{}, and ended after {:.2f} s. {}", worst->job.seed,
                                     worst->job.choice.empty() ? "" : " with ", study::label_of(worst->job.choice),
                                     worst->result("time_s"),
                                     details ? "It was repeated for this page, and ended with the same state hash."
                                             : "This page cannot show its maps, jams and flows: a study stores none, "
                                               "and this crowdsim cannot repeat that run.")) +
            details.value_or("");
    commands.emplace_back(fmt::format("That run, which ends with the state hash {}.", worst->hash),
                          fmt::format("crowdsim run {} --out one", one.arguments()));
  }
  // The overrides of any one run name all the settings that the study varies.
  const Outcome& sample = *(worst != nullptr ? worst : all.front().runs.front());
  const study::RunManifest loadable{manifest.scenario, sample.job.applied_to(manifest.overrides), manifest.until};
  const auto backends = head.value("backends", std::vector<std::string>{});
  return page(
      fmt::format("{}: {}", std::filesystem::path(head.at("scenario").get<std::string>()).filename().string(),
                  head.at("command").get<std::string>()),
      html + repeat_section(rerun.folder, loadable, commands,
                            {{"crowdsim", "Law", "Last ran on"},
                             {head.at("version").get<std::string>(), std::to_string(study::law_version_of(head)),
                              fmt::to_string(fmt::join(std::set(backends.begin(), backends.end()), "; "))}}));
}

}  // namespace crowdsim::report
