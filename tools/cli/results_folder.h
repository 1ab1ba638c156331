#pragma once
#include <filesystem>

namespace crowdsim::cli {

inline constexpr const char* kSummaryFile = "summary.json";
inline constexpr const char* kCheckpointFile = "checkpoint";
inline constexpr const char* kReportFile = "report.html";

/// The folder of a run, which no other run may use while this lives. Calls throw InputError or MachineError.
class ResultsFolder {
 public:
  /// Makes it if need be.
  explicit ResultsFolder(const std::filesystem::path& folder);
  ResultsFolder(const ResultsFolder&) = delete;
  ResultsFolder& operator=(const ResultsFolder&) = delete;
  ~ResultsFolder();

  /// Throws if it is no folder, or holds results that may not be replaced.
  static void require_free(const std::filesystem::path& folder, bool overwrite);
  /// Whether its checkpoint is this one, or a copy of it.
  static bool holds(const std::filesystem::path& folder, const std::filesystem::path& checkpoint);

  /// These leave other files alone.
  void remove_results() const;
  void remove_drafts() const;

 private:
  std::filesystem::path folder_;
  int lock_ = -1;
};

}  // namespace crowdsim::cli
