#include "tools/cli/results_folder.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <regex>

#include "sim/core/text.h"
#include "sim/io/files.h"
#include "sim/output/tables.h"
#include "tools/study/summary.h"

namespace crowdsim::cli {
namespace {

namespace fs = std::filesystem;

bool is_result(const std::string& name) {
  static const std::regex trajectory(R"(trajectory(-floor-\d+)?\.(sqlite(-journal|-wal|-shm)?|txt|h5))");
  constexpr std::array kNames{
      kSummaryFile,     kCheckpointFile,         kReportFile, study::kStudyFile, study::kJournalFile,
      study::kRunsFile, study::kStudySummaryFile};
  return std::ranges::count(kNames, name) > 0 || std::ranges::count(kTableFiles, name) > 0 ||
         study::is_manifest_file(name) || std::regex_match(name, trajectory);
}

/// What a run that was killed left of a file that it was writing.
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

}  // namespace

ResultsFolder::ResultsFolder(const fs::path& folder) : folder_(folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error == std::errc::no_space_on_device || error.value() == EDQUOT)
    throw MachineError("cannot make " + folder.string() + ": " + error.message());
  if (error) throw InputError(folder.string(), "cannot make this folder: " + error.message());
  require_writable(folder / kSummaryFile);
  lock_ = open(folder.c_str(), O_RDONLY | O_CLOEXEC);
  // Some network file systems have no locks, and work without.
  if (::flock(lock_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    close(lock_);
    throw InputError(folder.string(), "another run is writing to this folder");
  }
}

ResultsFolder::~ResultsFolder() { close(lock_); }

void ResultsFolder::require_free(const fs::path& folder, bool overwrite) {
  std::error_code ignored;
  if (folder.empty() || (fs::exists(folder, ignored) && !fs::is_directory(folder, ignored)))
    throw InputError("--out", in_quotes(folder.string()) + " is not a folder");
  const std::vector<fs::path> earlier = files_in(folder, is_result);
  if (overwrite || earlier.empty()) return;
  const fs::path checkpoint = folder / kCheckpointFile;
  throw InputError(
      earlier.front().string(),
      fmt::format("this result of an earlier run would be lost; choose another --out, or add --overwrite{}",
                  fs::exists(checkpoint, ignored) ? ", or go on with --resume " + checkpoint.string() : ""));
}

bool ResultsFolder::holds(const fs::path& folder, const fs::path& checkpoint) {
  const fs::path own = folder / kCheckpointFile;
  std::error_code ignored;
  const uint64_t size = size_of(own);
  return fs::equivalent(own, checkpoint, ignored) ||
         (size > 0 && size == size_of(checkpoint) && start_of(own, size) == start_of(checkpoint, size));
}

void ResultsFolder::remove_results() const {
  for (const fs::path& file : files_in(folder_, is_result)) fs::remove(file);
}

void ResultsFolder::remove_drafts() const {
  for (const fs::path& file : files_in(folder_, is_draft)) fs::remove(file);
}

}  // namespace crowdsim::cli
