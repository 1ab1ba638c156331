#include <fmt/format.h>

#include <algorithm>

#include "crowdsim/models.h"
#include "sim/core/text.h"
#include "sim/input/settings.h"
#include "tools/cli/study.h"
#include "tools/study/search.h"

namespace crowdsim::cli {
namespace {

/// The winner is tried on so many times the seeds of the search.
constexpr size_t kConfirmation = 2;

/// Returns the scenario's own values of what is varied, as far as it has them.
study::Choice own_values(const study::StudyConfig& config, const std::vector<study::Range>& ranges) {
  const Setup& setup = config.setup;
  const toml::table root = parse_toml(config.source.text.value_or(""), setup.scenario);
  study::Choice own;
  for (const auto& [name, values] : ranges) {
    if (name == "agents") continue;
    if (const std::optional<std::string> parameter = parameter_meant(root, name)) {
      const Model model = scenario_from(config.source, setup.scenario, setup.overrides).model;
      const std::vector<ParameterInfo> known = parameters_of(model.name.value);
      own[name] =
          with_defaults(model).parameters.at(find_named(known, {*parameter, "--vary"}, "variable or parameter").name);
    } else if (const std::optional<double> value = value_of_setting(root, name)) {
      own[name] = *value;
    }
  }
  return own;
}

class Optimiser {
 public:
  Optimiser(Study& running, const StudyOptions& options, study::Search search)
      : study_(running), options_(options), search_(std::move(search)), start_(search_.best()) {}

  Status run() {
    for (std::vector<study::Choice> round = search_.next(); !round.empty(); round = search_.next()) {
      const std::vector<study::Job> jobs = study::jobs_for(round, study_.first_seed(), options_.runs);
      if (!study_.complete(jobs) || !learn_from(jobs)) return study_.finish();
    }
    if (std::isinf(search_.cost())) {
      fmt::print("no choice that was tried gave {} in every run\n", options_.minimise);
      return std::max(study_.finish(), kFailedCheck);
    }
    return confirm();
  }

 private:
  /// Returns false if the machine failed in a run, which would mislead the search.
  bool learn_from(const std::vector<study::Job>& jobs) {
    for (const study::Series& series : study::series_of(jobs, study_.outcomes())) {
      for (const study::Outcome* run : series.runs) {
        if (run->status == study::Outcome::Status::kFailed) return false;
        require_result(*run);
      }
      const std::vector<double> values = series.values(options_.minimise);
      const bool whole =
          std::ranges::none_of(series.runs, [&](const auto* run) { return std::isnan(result_of(*run)); });
      search_.learn(series.choice, whole ? study::mean_of(values) : study::Estimate{HUGE_VAL});
      fmt::print(
          stderr, "{}: {}\n", study::label_of(series.choice),
          whole ? study::estimate_text(study::mean_of(values)) : "ruled out, since a run stalled or gave no result");
    }
    return true;
  }

  /// A stall must not pass for a good result.
  [[nodiscard]] double result_of(const study::Outcome& run) const {
    return run.status == study::Outcome::Status::kStalled ? NAN : run.result(options_.minimise);
  }

  void require_result(const study::Outcome& run) const {
    std::vector<std::string> names;
    names.reserve(run.results.size());
    for (const auto& result : run.results) names.push_back(result.first);
    if (!names.empty()) index_in(names, {options_.minimise, "--minimise"}, "result");
  }

  /// The search favours what was lucky on its seeds, so the figures come from others.
  Status confirm() {
    const study::Choice best = search_.best();
    const uint64_t seed = study_.first_seed() + study::kMostRuns;
    const size_t runs = kConfirmation * options_.runs;
    if (!study_.complete(study::jobs_for({start_, best}, seed, runs))) return study_.finish();
    std::vector<double> results;
    std::vector<double> changes;
    for (size_t i = 0; i < runs; ++i) {
      const double result = result_of(study_.outcomes().at({best, seed + i}));
      const double change = result - result_of(study_.outcomes().at({start_, seed + i}));
      if (!std::isnan(result)) results.push_back(result);
      if (!std::isnan(change)) changes.push_back(change);
    }
    // A mean of only those runs that gave a result would flatter the winner.
    const study::Estimate mean = results.size() < runs ? study::Estimate{} : study::mean_of(results);
    const study::Estimate change = results.size() < runs ? study::Estimate{} : study::mean_of(changes);
    const bool confirmed = results.size() == runs && (changes.empty() || change.high < 0);
    const char* verdict = results.size() < runs ? "not confirmed: some of those runs gave no result"
                          : best == start_      ? "nothing better than the start was found"
                          : changes.empty()     ? "confirmed: the start gave no result on these seeds"
                          : confirmed           ? "confirmed: it is better than the start"
                                                : "not confirmed: the gain may be chance; try more --runs";
    fmt::print("best: {}\n{} on {}: {}\nchange from the start, {}: {}\n{}\n", study::label_of(best), options_.minimise,
               count_of(runs, "fresh seed"), study::estimate_text(mean), study::label_of(start_),
               study::estimate_text(change), verdict);
    const auto json = [](const study::Estimate& e) {
      return study::Json{{"mean", e.value}, {"low", e.low}, {"high", e.high}};
    };
    const Status status = study_.finish({{"optimum",
                                          {{"minimise", options_.minimise},
                                           {"start", start_},
                                           {"best", best},
                                           {"result", json(mean)},
                                           {"change", json(change)},
                                           {"confirmed", confirmed},
                                           {"verdict", verdict}}}});
    return status == kMachineFailed ? status : results.size() < runs ? kFailedCheck : kDone;
  }

  Study& study_;
  const StudyOptions& options_;
  study::Search search_;
  study::Choice start_;
};

}  // namespace

Status optimise(const Setup& setup, const StudyOptions& options) {
  constexpr int kUsualParts = 32;
  const std::vector<study::Range> ranges = study::ranges_from(options.vary, kUsualParts);
  study::Choice start;
  const auto first_round = [&](const study::StudyConfig& config, uint64_t seed) {
    start = own_values(config, ranges);
    return study::jobs_for(study::Search(ranges, start).next(), seed, options.runs);
  };
  return Study::record(setup, options, {"optimise", first_round},
                       [&](Study& running) { return Optimiser(running, options, {ranges, start}).run(); });
}

}  // namespace crowdsim::cli
