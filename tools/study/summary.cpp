#include "tools/study/summary.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "sim/io/csv.h"

namespace crowdsim::study {
namespace {

std::string number_field(double value) { return std::isnan(value) ? "," : fmt::format(",{}", value); }

/// The varied values stand after the first of `columns`, under names that none of those has.
std::string header_of(const std::vector<std::string>& varied, std::vector<std::string> columns) {
  std::vector<std::string> names = varied;
  for (std::string& name : names) {
    if (std::ranges::count(columns, name) > 0) name.insert(0, "variables.");
  }
  columns.insert(columns.begin() + 1, names.begin(), names.end());
  for (std::string& name : columns) name = csv_field(name);
  return fmt::format("{}\n", fmt::join(columns, ","));
}

std::string choice_fields(const std::vector<std::string>& varied, const Choice& choice) {
  std::string fields;
  for (const std::string& name : varied) fields += number_field(choice.at(name));
  return fields;
}

/// Returns the names of the results of all runs, in the order in which they first appear.
std::vector<std::string> result_names(const std::vector<Series>& all) {
  std::vector<std::string> names{kClearTime};
  std::set<std::string_view> seen{kClearTime};
  for (const Series& series : all) {
    for (const Outcome* run : series.runs) {
      for (const auto& [name, value] : run->results) {
        if (seen.insert(name).second) names.push_back(name);
      }
    }
  }
  return names;
}

std::string over_text(double least) { return fmt::format("over {:.1f} s", least); }

}  // namespace

std::vector<double> Series::values(const std::string& result) const {
  std::vector<double> all;
  for (const Outcome* run : runs) {
    if (const double value = run->result(result); !std::isnan(value)) all.push_back(value);
  }
  std::ranges::sort(all);
  return all;
}

ClearTimes::ClearTimes(const Series& series) : cleared(series.values(kClearTime)), ranked(cleared), least(cleared) {
  for (const Outcome* run : series.runs) {
    if (run->status != Outcome::Status::kUntil && run->status != Outcome::Status::kStalled) continue;
    ranked.push_back(HUGE_VAL);
    least.push_back(run->result("time_s"));
  }
  std::ranges::sort(least);
}

Estimate ClearTimes::mean() const { return cleared.size() < ranked.size() ? Estimate{HUGE_VAL} : mean_of(cleared); }

std::string ClearTimes::mean_text(const std::string& unit) const {
  return std::isinf(mean().value) ? over_text(mean_of(least).value) : estimate_text(mean(), unit);
}

std::string ClearTimes::quantile_text(double fraction) const {
  const double time = quantile_of(ranked, fraction);
  return std::isinf(time) ? over_text(quantile_of(least, fraction)) : estimate_text({time});
}

std::string ClearTimes::percentile_text(double fraction) const {
  const Estimate estimate = percentile_of(ranked, fraction);
  return std::isinf(estimate.value) ? quantile_text(fraction) : estimate_text(estimate);
}

bool begins_series(const std::vector<Job>& jobs, size_t index) {
  return index == 0 || jobs[index].choice != jobs[index - 1].choice || jobs[index].seed != jobs[index - 1].seed + 1;
}

std::vector<Series> series_of(const std::vector<Job>& jobs, const Outcomes& outcomes) {
  std::vector<Series> all;
  for (size_t i = 0; i < jobs.size(); ++i) {
    if (begins_series(jobs, i)) all.push_back({jobs[i].choice, {}});
    if (const auto found = outcomes.find(jobs[i]); found != outcomes.end()) all.back().runs.push_back(&found->second);
  }
  std::erase_if(all, [](const Series& series) { return series.runs.empty(); });
  return all;
}

std::string runs_table(const std::vector<std::string>& varied, const std::vector<Series>& all) {
  const std::vector<std::string> results = result_names(all);
  std::vector<std::string> columns{"seed", "status", "state_hash", "error"};
  columns.insert(columns.begin() + 2, results.begin(), results.end());
  std::string table = header_of(varied, columns);
  for (const Series& series : all) {
    for (const Outcome* run : series.runs) {
      table += fmt::format("{}{},{}", run->job.seed, choice_fields(varied, series.choice), run->status_name());
      const std::map<std::string_view, double> own(run->results.begin(), run->results.end());
      for (const std::string& name : results) table += number_field(own.contains(name) ? own.at(name) : NAN);
      table += fmt::format(",{},{}\n", csv_field(run->hash), csv_field(run->error));
    }
  }
  return table;
}

std::string summary_table(const std::vector<std::string>& varied, const std::vector<Series>& all) {
  std::string table =
      header_of(varied, {"first_seed", "runs", "cleared", "mean_s", "mean_low_s", "mean_high_s", "sd_s", "min_s",
                         "p5_s", "p50_s", "p50_low_s", "p50_high_s", "p95_s", "p95_low_s", "p95_high_s", "max_s"});
  for (const Series& series : all) {
    const ClearTimes clear_times(series);
    const std::vector<double>& times = clear_times.ranked;
    const Estimate mean = clear_times.mean();
    const Estimate median = percentile_of(times, 0.5);
    const Estimate late = percentile_of(times, 0.95);
    table += fmt::format("{}{},{},{}", series.runs.front()->job.seed, choice_fields(varied, series.choice),
                         series.runs.size(), clear_times.cleared.size());
    for (const double value :
         {mean.value, mean.low, mean.high, deviation_of(times), quantile_of(times, 0), quantile_of(times, 0.05),
          median.value, median.low, median.high, late.value, late.low, late.high, quantile_of(times, 1)})
      table += number_field(std::round(value * 1e4) / 1e4);
    table += '\n';
  }
  return table;
}

std::string estimate_text(const Estimate& estimate, const std::string& unit) {
  const auto text = [](double value) { return std::isfinite(value) ? fmt::format("{:.2f}", value) : "?"; };
  if (std::isnan(estimate.value)) return "none";
  if (std::isnan(estimate.low) && std::isnan(estimate.high)) return text(estimate.value) + unit;
  return fmt::format("{}{} ({} to {})", text(estimate.value), unit, text(estimate.low), text(estimate.high));
}

}  // namespace crowdsim::study
