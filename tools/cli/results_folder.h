#pragma once
#include <filesystem>

#include "tools/cli/inputs.h"
#include "tools/study/manifest.h"

namespace crowdsim::cli {

inline constexpr const char* kSummaryFile = "summary.json";
inline constexpr const char* kCheckpointFile = "checkpoint";
inline constexpr const char* kReportFile = "report.html";

/// This is the folder of a run or a study, which no other may use while this object lives. Older results stay as they
/// are until their replacement is whole: that is written into a staging folder inside, and moved up at the end. Calls
/// throw InputError or MachineError.
class ResultsFolder {
 public:
  /// Makes the folder if need be, and locks it. Clears up after a process that was killed there.
  explicit ResultsFolder(const std::filesystem::path& folder);
  ResultsFolder(const ResultsFolder&) = delete;
  ResultsFolder& operator=(const ResultsFolder&) = delete;
  ~ResultsFolder();

  static std::filesystem::path staging_of(const std::filesystem::path& folder) { return folder / "replacement.part"; }
  /// Finishes moving up a replacement, if a process was killed in that. Call it before reading the folder.
  static void recover(const std::filesystem::path& folder);
  /// Returns the files in a folder that have the name of a result.
  static Inputs results_in(const std::filesystem::path& folder);
  /// Throws if it is no folder, or holds results that may not be replaced.
  static void require_free(const std::filesystem::path& folder, bool overwrite);
  /// Throws if writing results there could remove or change one of the inputs. A copy in the manifest may be an input,
  /// if it would be written again as it is.
  static void require_no_inputs(const std::filesystem::path& folder, const Inputs& inputs,
                                const study::RunManifest& manifest);
  /// Returns whether the folder's checkpoint is this one, or a copy of it.
  static bool holds(const std::filesystem::path& folder, const std::filesystem::path& checkpoint);

  /// Starts new results. If the folder holds older ones, the new are staged.
  void begin();
  /// Goes on with unfinished results: the staged ones if `staged`, and otherwise the folder's own. It refuses the
  /// second while a replacement is staged, which would be lost.
  void go_on(bool staged);
  /// Renames the summary of a run that goes on, which is then neither lost nor taken for that of the growing
  /// trajectory.
  void set_summary_aside() const;
  /// Returns where the files go that grow while the work is under way.
  [[nodiscard]] std::filesystem::path live() const { return replacing_ ? staging_of(folder_) : folder_; }
  /// Returns the staging folder, for files that must appear together or not at all.
  [[nodiscard]] std::filesystem::path staging();
  /// Moves the staged files up. If they replace older results, it removes those first, and does nothing unless `whole`.
  void commit(bool whole);

 private:
  void move_up() const;

  std::filesystem::path folder_;
  int lock_ = -1;
  bool replacing_ = false;  ///< The folder holds older results, so all files are staged.
  bool staged_ = false;     ///< staging() has been called.
};

}  // namespace crowdsim::cli
