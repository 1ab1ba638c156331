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

/// These are the times to clear of a series. A run that ended without clearing ranks as the slowest, so a figure that
/// depends on it is infinite, and its text gives the least that it can be, as in "over 13.2 s".
struct ClearTimes {
  explicit ClearTimes(const Series& series);

  [[nodiscard]] Estimate mean() const;
  [[nodiscard]] std::string mean_text(const std::string& unit = "") const;
  [[nodiscard]] std::string quantile_text(double fraction) const;
  /// Returns the quantile with its interval.
  [[nodiscard]] std::string percentile_text(double fraction) const;

  std::vector<double> cleared;  ///< All three ascend.
  std::vector<double> ranked;   ///< It also has infinity for each run that did not clear.
  std::vector<double> least;    ///< It has the time at which such a run ended instead.
};

/// A series begins wherever the choice changes or the seeds jump.
bool begins_series(const std::vector<Job>& jobs, size_t index);
/// Returns the outcomes of `jobs`, in their order.
std::vector<Series> series_of(const std::vector<Job>& jobs, const Outcomes& outcomes);

/// Returns runs.csv, with a row for each run. `varied` names the choices' columns.
std::string runs_table(const std::vector<std::string>& varied, const std::vector<Series>& all);
/// Returns summary.csv, with a row on the time to clear for each series.
std::string summary_table(const std::vector<std::string>& varied, const std::vector<Series>& all);

/// Returns a text such as "58.40 s (57.92 to 58.88)". A bound that is not known, or infinite, is a question mark.
std::string estimate_text(const Estimate& estimate, const std::string& unit = "");

}  // namespace crowdsim::study
