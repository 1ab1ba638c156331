#include <fmt/format.h>

#include "tools/cli/study.h"

namespace crowdsim::cli {
namespace {

void print_series(const study::Series& series) {
  const std::vector<double> times = series.values(study::kClearTime);
  fmt::print("{}{}{} of {} cleared", study::label_of(series.choice), series.choice.empty() ? "" : ": ", times.size(),
             series.runs.size());
  if (!times.empty()) {
    fmt::print("; {}mean {}, median {:.2f}, 95th percentile {}", times.size() < series.runs.size() ? "of those, " : "",
               study::estimate_text(study::mean_of(times), " s"), study::quantile_of(times, 0.5),
               study::estimate_text(study::percentile_of(times, 0.95)));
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
