// What a study's outcomes come to.
#pragma once
#include "tools/study/estimate.h"
#include "tools/study/journal.h"

namespace crowdsim::study {

inline constexpr const char* kStudyFile = "study.json";
inline constexpr const char* kRunsFile = "runs.csv";
inline constexpr const char* kStudySummaryFile = "summary.csv";

/// Runs with the same choice.
struct Series {
  Choice choice;
  std::vector<const Outcome*> runs;

  /// Ascending, of the runs that have it.
  [[nodiscard]] std::vector<double> values(const std::string& result) const;
};

/// Wherever the choice changes or the seeds jump.
bool begins_series(const std::vector<Job>& jobs, size_t index);
/// The outcomes of `jobs`, in their order.
std::vector<Series> series_of(const std::vector<Job>& jobs, const Outcomes& outcomes);

/// A row for each run. `varied` names the choices' columns.
std::string runs_table(const std::vector<std::string>& varied, const std::vector<Series>& all);
/// A row for each series, on the time to clear.
std::string summary_table(const std::vector<std::string>& varied, const std::vector<Series>& all);

/// "58.40 s (57.92 to 58.88)"; a bound that is not known is a question mark.
std::string estimate_text(const Estimate& estimate, const std::string& unit = "");

}  // namespace crowdsim::study
