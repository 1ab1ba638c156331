#include "tools/cli/study.h"

#include <fmt/format.h>

#include "crowdsim/output.h"
#include "sim/core/first_release.h"
#include "sim/core/text.h"
#include "tools/cli/output.h"
#include "tools/study/stored_files.h"

namespace crowdsim::cli {
namespace {

namespace fs = std::filesystem;
using study::Job;
using study::Json;
using study::Outcome;

struct Preparation {
  study::RunManifest manifest;
  Json head;  ///< This is the content of study.json.
  study::WorkerInfo worker_info;
};

Preparation prepared(const Setup& setup, const StudyOptions& options, const StudyPlan& plan,
                     const study::Ranks& ranks) {
  const study::StudyConfig config{setup, scenario_source(setup.scenario, setup.overrides), options.until};
  Preparation made{study::manifest_of(setup.scenario, config.source.text, setup.overrides, options.until), {}, {}};
  if (ranks.own == 0)
    ResultsFolder::require_no_inputs(options.out, input_files(setup.scenario, config.source.text), made.manifest);
  const uint64_t seed =
      setup.overrides.seed ? *setup.overrides.seed : scenario_from(config.source, setup.scenario, setup.overrides).seed;
  if (seed > INT64_MAX - 4 * study::kMostRuns) throw InputError("--seed", "this leaves no room for the seeds after it");
  made.manifest.overrides.seed = seed;
  const std::vector<Job> sample = plan.sample(config, seed);
  for (const auto& [name, value] : sample.front().choice) {
    if (setup.overrides.settings.contains(name) || (name == "agents" && setup.overrides.agents))
      throw InputError("--vary", in_quotes(name) + " is also given a fixed value");
    if (setup.overrides.agents && (name.ends_with(".count") || name.ends_with(".density")) && ranks.own == 0)
      print_warnings({fmt::format("--agents fixes the total, so {} changes only the crowds' shares", in_quotes(name))});
  }
  made.head = {{"format", kJsonFormat}, {"version", CROWDSIM_VERSION}, {"command", plan.command},
               {"vary", options.vary},  {"runs", options.runs},        {"repeat", made.manifest.to_json()}};
  made.head["law_version"] = kLawVersion;
  if (!options.minimise.empty()) made.head["minimise"] = options.minimise;
  made.worker_info = {
      std::make_unique<study::WorkerPool>(config, sample, study::LocalRank{ranks.own_here, ranks.count_here}),
      study::text_of(made.head)};
  made.head["scenario"] = setup.scenario;
  return made;
}

/// Returns whether the folder holds this study, or a start of it. Throws InputError if it holds anything else.
bool goes_on(const StudyOptions& options, const fs::path& folder, const Json& head) {
  const fs::path file = folder / study::kStudyFile;
  if (options.overwrite || size_of(file) == 0) {
    ResultsFolder::require_free(options.out, options.overwrite);
    return false;
  }
  const Json stored = load_json(file);
  const auto refuse = [&](const std::string& difference) {
    throw InputError(file.string(),
                     fmt::format("this study had {}; choose another --out, or add --overwrite", difference));
  };
  if (const uint32_t law = study::law_version_of(stored); law != kLawVersion)
    refuse(
        fmt::format("version {} of the law, whose runs must not be mixed with those of version {}", law, kLawVersion));
  const Json now = Json::parse(study::text_of(head));
  for (const auto& [key, what] : {std::pair{"command", "another command"},
                                  {"vary", "another --vary"},
                                  {"repeat", "another scenario or other flags"}}) {
    if (stored.value(key, Json()) != now.value(key, Json())) refuse(what);
  }
  if (stored.contains("optimum") && stored.value("minimise", Json()) != now.value("minimise", Json()))
    refuse("another --minimise");
  if (stored.value("runs", Json()) > now["runs"]) refuse(fmt::format("--runs {}", stored["runs"].dump()));
  if (stored.value("version", Json()) != now["version"])
    print_warnings({fmt::format("the runs so far were made by crowdsim {}", stored.value("version", Json()).dump())});
  return true;
}

}  // namespace

Status Study::record(const Setup& setup, const StudyOptions& options, const StudyPlan& plan,
                     const std::function<Status(Study&)>& lead) {
  const StoredInputScope stored_inputs(!options.overwrite && size_of(fs::path(options.out) / study::kStudyFile) > 0);
  study::Ranks ranks;
  if (ranks.own > 0) {
    study::serve(ranks, [&] { return prepared(setup, options, plan, ranks).worker_info; });
    return kDone;
  }
  study::Scheduler scheduler(ranks);
  Preparation made = prepared(setup, options, plan, ranks);
  scheduler.assemble(std::move(made.worker_info));
  ResultsFolder::require_free(options.out, true);
  ResultsFolder folder(options.out);
  if (!options.overwrite) folder.go_on(size_of(ResultsFolder::staging_of(options.out) / study::kStudyFile) > 0);
  if (!goes_on(options, folder.live(), made.head)) {
    folder.begin();
    save_json(folder.live() / study::kStudyFile, made.head);
  }
  made.manifest.save_files(folder.live());
  for (const std::string& description : scheduler.descriptions()) fmt::print(stderr, "backend: {}\n", description);
  print_warnings(scheduler.pool().warnings());
  stop_gently_on_signals();
  Study study(options, folder, scheduler, std::move(made.head));
  return lead(study);
}

Study::Study(const StudyOptions& options, ResultsFolder& folder, study::Scheduler& scheduler, Json head)
    : options_(options),
      folder_(folder),
      scheduler_(scheduler),
      head_(std::move(head)),
      first_seed_(head_["repeat"]["seed"]),
      journal_(folder_.live() / study::kJournalFile) {
  head_["backends"] = scheduler.descriptions();
  head_["warnings"] = scheduler.pool().warnings();
  if (!outcomes().empty())
    fmt::print(stderr, "going on after {} in {}\n", count_of(outcomes().size(), "run"), options.out);
}

bool Study::complete(const std::vector<Job>& jobs) {
  std::deque<Job> waiting;
  for (const Job& job : jobs) {
    if (!asked_.insert(job).second) continue;
    jobs_.push_back(job);
    const auto found = outcomes().find(job);
    if (found == outcomes().end() || found->second.status == Outcome::Status::kFailed) waiting.push_back(job);
  }
  if (!waiting.empty()) {
    fs::remove(folder_.live() / kReportFile);
    save_head();
  }
  Progress progress;
  Stopwatch since_saved;
  double saving_ms = 0;
  for (size_t left = waiting.size(); left > 0;) {
    if (was_interrupted()) return false;
    for (const Outcome& outcome : scheduler_.exchange(waiting)) {
      journal_.add(outcome);
      --left;
    }
    const size_t done = jobs.size() - left;
    progress.update(static_cast<double>(done) / static_cast<double>(jobs.size()),
                    fmt::format("{} of {}", with_commas(done), count_of(jobs.size(), "run")));
    if (since_saved.ms() < 5000 + 20 * saving_ms) continue;
    since_saved.lap();
    save();
    saving_ms = since_saved.lap();
  }
  return true;
}

void Study::save() {
  journal_.sync();
  const std::vector<study::Series> all = study::series_of(jobs_, outcomes());
  const std::vector<std::string> varied = names_of(study::ranges_from(options_.vary, 1));
  // A process that is killed among these writes must leave no checksum of an earlier table.
  head_.erase("tables");
  save_head();
  write_whole(folder_.live() / study::kRunsFile, study::runs_table(varied, all));
  write_whole(folder_.live() / study::kStudySummaryFile, study::summary_table(varied, all));
  head_["tables"] = study::checksums_of(folder_.live(), {study::kRunsFile, study::kStudySummaryFile});
  save_head();
}

void Study::save_head() {
  Json& listed = head_["series"] = Json::array();
  for (size_t i = 0; i < jobs_.size(); ++i) {
    if (study::begins_series(jobs_, i)) listed.push_back(jobs_[i]);
    listed.back()["runs"] = listed.back().value("runs", 0) + 1;
  }
  head_["largest_launch"] = scheduler_.pool().largest_launch();
  save_json(folder_.live() / study::kStudyFile, head_);
}

Status Study::finish(const Json& findings) {
  head_.update(findings);
  save();
  std::map<Outcome::Status, std::vector<const Outcome*>> by_status;
  size_t done = 0;
  for (const study::Series& series : study::series_of(jobs_, outcomes())) {
    for (const Outcome* run : series.runs) by_status[run->status].push_back(run);
    done += series.runs.size();
  }
  for (const auto& [status, runs] : by_status) {
    if (status < Outcome::Status::kStalled) continue;
    const Outcome& first = *runs.front();
    print_warnings({fmt::format("{} {}, first seed {}{}{}{}{}", count_of(runs.size(), "run"), first.status_name(),
                                first.job.seed, first.job.choice.empty() ? "" : " with ",
                                study::label_of(first.job.choice), first.error.empty() ? "" : ": ", first.error)});
  }
  const bool whole = done == jobs_.size() && !by_status.contains(Outcome::Status::kFailed);
  folder_.commit(whole);
  fmt::print("{} of {} done; results are in {}\n", with_commas(done), count_of(jobs_.size(), "run"),
             folder_.live().string());
  if (!whole) fmt::print(stderr, "to go on, repeat the command{}\n", options_.overwrite ? " without --overwrite" : "");
  const Outcome::Status worst = by_status.empty() ? Outcome::Status::kCleared : by_status.rbegin()->first;
  return worst == Outcome::Status::kFailed ? kMachineFailed : worst >= Outcome::Status::kStalled ? kFailedCheck : kDone;
}

}  // namespace crowdsim::cli
