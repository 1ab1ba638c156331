#include "tools/cli/results_folder.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <ranges>
#include <regex>
#include <utility>

#include "crowdsim/output.h"
#include "sim/core/text.h"
#include "sim/io/files.h"
#include "sim/io/own_tables.h"
#include "tools/study/summary.h"

namespace crowdsim::cli {
namespace {

namespace fs = std::filesystem;

/// The staging folder takes this name once the older results are gone, so a later process knows to finish the move.
constexpr const char* kMoving = "replacement.whole";
constexpr const char* kEarlierSummary = "summary-before-resume.json";

bool is_result(const std::string& name) {
  static const std::regex trajectory(R"(trajectory(-floor-\d+)?\.(sqlite(-journal|-wal|-shm)?|txt|h5))");
  constexpr std::array kNames{kEarlierSummary,   kSummaryFile,        kCheckpointFile,  kReportFile,
                              study::kStudyFile, study::kJournalFile, study::kRunsFile, study::kStudySummaryFile};
  const auto is_table = [&](const std::string& table) { return name == table + ".csv"; };
  return std::ranges::count(kNames, name) > 0 || std::ranges::any_of(kTableNames, is_table) ||
         study::is_manifest_file(name) || std::regex_match(name, trajectory);
}

/// A draft is what a killed run left of a file that it was writing.
bool is_draft(const std::string& name) {
  static const std::regex draft(R"((.+)\.\d+\.part(-journal|-wal|-shm)?)");
  std::smatch match;
  return std::regex_match(name, match, draft) && is_result(match[1]);
}

/// The summary and the checkpoint come first: without them, the rest counts for nothing.
std::vector<fs::path> files_in(const fs::path& folder, bool (*wanted)(const std::string&)) {
  std::vector<fs::path> files;
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored)) {
    if (wanted(entry.path().filename())) files.push_back(entry.path());
  }
  std::ranges::sort(files, {}, [](const fs::path& file) {
    return std::tuple{file.filename() != kSummaryFile && file.filename() != study::kStudyFile,
                      file.filename() != kCheckpointFile, file};
  });
  return files;
}

void remove_files(const fs::path& folder, bool (*wanted)(const std::string&)) {
  for (const fs::path& file : files_in(folder, wanted)) fs::remove(file);
}

}  // namespace

ResultsFolder::ResultsFolder(const fs::path& folder) : folder_(folder) {
  make_folder(folder);
  require_writable(folder / kSummaryFile);
  lock_ = open(folder.c_str(), O_RDONLY | O_CLOEXEC);
  // Some network file systems have no locks, and work without.
  if (::flock(lock_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    close(lock_);
    throw InputError(folder.string(), "another run is writing to this folder");
  }
  move_up();
  remove_files(folder_, is_draft);
  remove_files(staging_of(folder_), is_draft);
}

ResultsFolder::~ResultsFolder() {
  std::error_code ignored;
  // What did not come to be committed is worth keeping only as part of a replacement that can go on.
  if (staged_ && !replacing_) {
    for (const fs::path& file : files_in(staging_of(folder_), is_result)) fs::remove(file, ignored);
  }
  fs::remove(staging_of(folder_), ignored);
  close(lock_);
}

void ResultsFolder::recover(const fs::path& folder) {
  std::error_code ignored;
  if (fs::exists(folder / kMoving, ignored)) const ResultsFolder opened(folder);
}

Inputs ResultsFolder::results_in(const fs::path& folder) { return files_in(folder, is_result); }

void ResultsFolder::require_free(const fs::path& folder, bool overwrite) {
  std::error_code ignored;
  if (folder.empty() || (fs::exists(folder, ignored) && !fs::is_directory(folder, ignored)))
    throw InputError("--out", in_quotes(folder.string()) + " is not a folder");
  Inputs earlier = results_in(folder);
  if (earlier.empty()) earlier = results_in(staging_of(folder));
  if (overwrite || earlier.empty()) return;
  const fs::path checkpoint = folder / kCheckpointFile;
  throw InputError(
      earlier.front().string(),
      fmt::format("this result of an earlier run would be lost; choose another --out, or add --overwrite{}",
                  fs::exists(checkpoint, ignored) ? ", or go on with --resume " + checkpoint.string() : ""));
}

void ResultsFolder::require_no_inputs(const fs::path& folder, const Inputs& inputs,
                                      const study::RunManifest& manifest) {
  for (const fs::path& where : {folder, staging_of(folder)}) {
    for (const fs::path& file :
         files_in(where, [](const std::string& name) { return is_result(name) || is_draft(name); })) {
      if (!is_among(file, inputs)) continue;
      const auto copy = manifest.files.find(file.filename());
      if (where == folder && copy != manifest.files.end() && copy->second == start_of(file, size_of(file))) continue;
      throw InputError(file.string(),
                       "this input has the name of a result, and would be lost; choose another --out, or rename it");
    }
  }
}

bool ResultsFolder::holds(const fs::path& folder, const fs::path& checkpoint) {
  const fs::path own = folder / kCheckpointFile;
  return is_among(own, {checkpoint}) || is_copy_of(own, checkpoint);
}

void ResultsFolder::begin() {
  remove_files(staging_of(folder_), is_result);
  replacing_ = !results_in(folder_).empty();
  if (replacing_) make_folder(live());
}

void ResultsFolder::go_on(bool staged) {
  const fs::path staging = staging_of(folder_);
  if (!staged && (fs::exists(staging / kCheckpointFile) || fs::exists(staging / study::kStudyFile))) {
    throw InputError(staging.string(),
                     "this unfinished replacement of the results would be lost; go on with it, or delete it to go on "
                     "with the older ones");
  }
  replacing_ = staged;
}

void ResultsFolder::set_summary_aside() const {
  if (fs::exists(live() / kSummaryFile)) fs::rename(live() / kSummaryFile, live() / kEarlierSummary);
}

fs::path ResultsFolder::staging() {
  make_folder(staging_of(folder_));
  if (!std::exchange(staged_, true) && !replacing_) remove_files(staging_of(folder_), is_result);
  return staging_of(folder_);
}

void ResultsFolder::commit(bool whole) {
  // These describe where a run stopped before.
  if (staged_) {
    for (const char* name : {kEarlierSummary, kReportFile}) fs::remove(live() / name);
  }
  if (replacing_ && !whole) return;
  if (!replacing_ && !staged_) return;
  // A file that has a successor is left for the rename to replace, so a copy that is also an input is never missing.
  for (const fs::path& file : replacing_ ? results_in(folder_) : Inputs{}) {
    const bool counts = file.filename() == kSummaryFile || file.filename() == study::kStudyFile;
    if (counts || !(fs::exists(staging_of(folder_) / file.filename()) || is_foreign_table(file))) fs::remove(file);
  }
  fs::rename(staging_of(folder_), folder_ / kMoving);
  replacing_ = false;
  move_up();
}

void ResultsFolder::move_up() const {
  if (!fs::is_directory(folder_ / kMoving)) return;
  const Inputs files = results_in(folder_ / kMoving);
  for (const fs::path& file : files | std::views::reverse) fs::rename(file, folder_ / file.filename());
  // Whatever else was put into the staging folder goes back there, or it would block the next replacement.
  std::error_code not_empty;
  if (!fs::remove(folder_ / kMoving, not_empty)) fs::rename(folder_ / kMoving, staging_of(folder_));
}

}  // namespace crowdsim::cli
