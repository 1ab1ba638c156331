#include <fmt/format.h>

#include "tools/cli/study.h"

namespace crowdsim::cli {
namespace {

void print_series(const study::Series& series) {
  const study::ClearTimes times(series);
  fmt::print("{}{}{} of {} cleared", study::label_of(series.choice), series.choice.empty() ? "" : ": ",
             times.cleared.size(), series.runs.size());
  if (!times.ranked.empty()) {
    fmt::print("; mean {}, median {}, 95th percentile {}", times.mean_text(" s"), times.quantile_text(0.5),
               times.percentile_text(0.95));
  }
  fmt::print("\n");
}

}  // namespace

Status sweep(const Setup& setup, const StudyOptions& options) {
  constexpr int kUsualParts = 4;
  const std::vector<study::Choice> choices =
      study::combinations(study::ranges_from(options.vary, kUsualParts), study::kMostRuns / options.runs);
  const auto jobs_from = [&](uint64_t seed) { return study::jobs_for(choices, seed, options.runs); };
  const StudyPlan plan{"sweep", [&](const study::StudyConfig& /*config*/, uint64_t seed) { return jobs_from(seed); }};
  return Study::record(setup, options, plan, [&](Study& running) {
    const std::vector<study::Job> jobs = jobs_from(running.first_seed());
    running.complete(jobs);
    for (const study::Series& series : study::series_of(jobs, running.outcomes())) print_series(series);
    return running.finish();
  });
}

}  // namespace crowdsim::cli
