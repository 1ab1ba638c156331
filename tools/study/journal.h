// The journal keeps a study's outcomes, as one line of JSON each, in the order in which they came in.
#pragma once
#include "sim/io/files.h"
#include "tools/study/outcome.h"

namespace crowdsim::study {

inline constexpr const char* kJournalFile = "runs.jsonl";

using Outcomes = std::map<Job, Outcome>;

/// Returns no outcomes if there is no such file, and leaves out a last line that was cut short. Throws InputError.
Outcomes read_journal(const std::filesystem::path& file);

class Journal {
 public:
  /// Goes on after what the file holds.
  explicit Journal(const std::filesystem::path& file);

  [[nodiscard]] const Outcomes& outcomes() const { return outcomes_; }
  void add(const Outcome& outcome);
  void sync() { file_.sync(); }

 private:
  Outcomes outcomes_;
  OutputFile file_;
};

}  // namespace crowdsim::study
