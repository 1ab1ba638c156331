// `sweep` and `optimise` share the scheduler, the results folder and its files.
#pragma once
#include <nlohmann/json.hpp>
#include <set>

#include "tools/cli/commands.h"
#include "tools/cli/progress.h"
#include "tools/cli/results_folder.h"
#include "tools/study/scheduler.h"
#include "tools/study/summary.h"

namespace crowdsim::cli {

/// A command tells a Study this of itself.
struct StudyPlan {
  const char* command;
  /// Given a first seed, it returns as many jobs as will be wanted at once.
  std::function<std::vector<study::Job>(const study::StudyConfig&, uint64_t)> sample;
};

class Study {
 public:
  /// On the first rank it calls `lead`. The others do its jobs.
  static Status record(const Setup& setup, const StudyOptions& options, const StudyPlan& plan,
                       const std::function<Status(Study&)>& lead);

  [[nodiscard]] uint64_t first_seed() const { return first_seed_; }
  [[nodiscard]] const study::Outcomes& outcomes() const { return journal_.outcomes(); }

  /// Runs those that the folder has no outcome for. Returns false if it was interrupted.
  bool complete(const std::vector<study::Job>& jobs);
  /// Saves the tables, and study.json with `findings`. Says what went wrong in any run, and returns the exit status.
  Status finish(const study::Json& findings = study::Json::object());

 private:
  Study(const StudyOptions& options, ResultsFolder& folder, study::Scheduler& scheduler, study::Json head);
  void save();
  void save_head();

  const StudyOptions& options_;
  ResultsFolder& folder_;
  study::Scheduler& scheduler_;
  study::Json head_;
  uint64_t first_seed_;
  study::Journal journal_;
  std::vector<study::Job> jobs_;  ///< These are all the jobs that have been asked for.
  std::set<study::Job> asked_;
};

}  // namespace crowdsim::cli
