// These functions turn a study's outcomes into tables and statistics.
#pragma once
#include "tools/study/estimate.h"
#include "tools/study/journal.h"

namespace crowdsim::study {

inline constexpr const char* kStudyFile = "study.json";
inline constexpr const char* kRunsFile = "runs.csv";
inline constexpr const char* kStudySummaryFile = "summary.csv";

/// A series is made of the runs with the same choice.
struct Series {
  Choice choice;
  std::vector<const Outcome*> runs;

  /// Returns a result of the runs that have it, in ascending order.
  [[nodiscard]] std::vector<double> values(const std::string& result) const;
};

/// A series begins wherever the choice changes or the seeds jump.
bool begins_series(const std::vector<Job>& jobs, size_t index);
/// Returns the outcomes of `jobs`, in their order.
std::vector<Series> series_of(const std::vector<Job>& jobs, const Outcomes& outcomes);

/// Returns runs.csv, with a row for each run. `varied` names the choices' columns.
std::string runs_table(const std::vector<std::string>& varied, const std::vector<Series>& all);
/// Returns summary.csv, with a row on the time to clear for each series.
std::string summary_table(const std::vector<std::string>& varied, const std::vector<Series>& all);

/// Returns a text such as "58.40 s (57.92 to 58.88)". A bound that is not known is a question mark.
std::string estimate_text(const Estimate& estimate, const std::string& unit = "");

}  // namespace crowdsim::study
