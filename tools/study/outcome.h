#pragma once
#include "crowdsim/simulation.h"
#include "tools/study/manifest.h"
#include "tools/study/range.h"

namespace crowdsim::study {

/// A job is one run of a study.
struct Job {
  Choice choice;
  uint64_t seed = 0;

  bool operator<(const Job& other) const { return std::tie(choice, seed) < std::tie(other.choice, other.seed); }
  /// Returns `overrides` with this job's seed and choice.
  [[nodiscard]] Overrides applied_to(Overrides overrides) const;
};

/// Returns `runs` jobs for each choice, with the seeds from `first_seed` on.
std::vector<Job> jobs_for(const std::vector<Choice>& choices, uint64_t first_seed, size_t runs);

inline constexpr const char* kClearTime = "clear_time_s";
/// A curve has so many parts.
inline constexpr size_t kCurveParts = 50;

struct Outcome {
  enum class Status { kCleared, kUntil, kStalled, kRefused, kFailed };

  Job job;
  Status status = Status::kFailed;
  std::string error{};
  std::string hash{};
  std::vector<std::pair<std::string, double>>
      results{};                ///< They are named as the columns of runs.csv; NaN stands for none.
  std::vector<double> curve{};  ///< By these times 0, 1, 2 and more parts of all people had arrived.

  /// Returns the result of that name, or NaN.
  [[nodiscard]] double result(const std::string& name) const;
  [[nodiscard]] const char* status_name() const;
};

/// Throws InputError if some people can never arrive, so that a run would need --until.
inline void require_an_end(Simulation& simulation) {
  simulation.run({}, [](const Statistics& /*now*/) { return 0; });
}

/// Returns the outcome of a run that has ended.
Outcome outcome_of(const Job& job, Simulation& simulation, bool stalled);

// NOLINTBEGIN(misc-use-internal-linkage): nlohmann/json looks for these
void to_json(Json& json, const Job& job);
void from_json(const Json& json, Job& job);
void to_json(Json& json, const Outcome& outcome);
void from_json(const Json& json, Outcome& outcome);
// NOLINTEND(misc-use-internal-linkage)

/// Returns the JSON on one line. Bytes that are no UTF-8, as a file's name may have, are replaced.
std::string text_of(const Json& json);

}  // namespace crowdsim::study
