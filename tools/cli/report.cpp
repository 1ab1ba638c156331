#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "sim/core/first_release.h"
#include "sim/io/files.h"
#include "tools/cli/commands.h"
#include "tools/cli/output.h"
#include "tools/cli/progress.h"
#include "tools/cli/results_folder.h"
#include "tools/report/study_page.h"
#include "tools/study/stored_files.h"
#include "tools/study/summary.h"

namespace crowdsim::cli {
namespace {

/// Returns the results in `folder`, and `output` too if it is one of the run's inputs. The scenario's path is stored as
/// it was typed, perhaps in another folder, so an input is also known by its name or by its copy among the results.
Inputs inputs_of_report(const std::filesystem::path& folder, const std::filesystem::path& output,
                        const std::filesystem::path& scenario) {
  Inputs inputs = ResultsFolder::results_in(folder);
  std::erase(inputs, folder / kReportFile);
  if (size_of(output) == 0) return inputs;
  const auto is_its_copy = [&](const std::filesystem::path& file) {
    return study::is_manifest_file(file.filename()) && is_copy_of(file, output);
  };
  if (canonical(output).filename() == scenario.filename() || std::ranges::any_of(inputs, is_its_copy))
    inputs.push_back(output);
  return inputs;
}

}  // namespace

Status report_on(const std::string& results, const Compute& compute, const OutputOptions& output) {
  const StoredInputScope stored_inputs;
  const std::filesystem::path folder = results;
  ResultsFolder::recover(folder);
  const bool of_study = size_of(folder / study::kStudyFile) > 0;
  const std::filesystem::path source = folder / (of_study ? study::kStudyFile : kSummaryFile);
  if (size_of(source) == 0)
    throw InputError(results, "this is no folder with the results of 'run', 'sweep' or 'optimise'");
  const std::filesystem::path file = output.file.empty() ? folder / kReportFile : std::filesystem::path(output.file);
  const study::Json head = load_json(source);
  try {
    // The folder's own report is rewritten without asking, but a link of that name may lead anywhere.
    const bool own = output.file.empty() && !is_symlink(file);
    const std::string scenario = own ? "" : head.at("scenario").get<std::string>();
    require_output({file, output.overwrite || own}, scenario, inputs_of_report(folder, file, scenario));
    study::require_unchanged(folder, head);
    Progress progress;
    const report::Rerun rerun{folder, compute, [&](double time, double end) {
                                progress.update(end > 0 ? time / end : 1,
                                                fmt::format("repeating the run for its maps: {:.1f} s", time));
                              }};
    write_whole(file, of_study ? report::study_page(rerun, head) : report::run_page(folder, head, compute));
  } catch (const study::Json::exception& error) {
    throw InputError(source.string(), fmt::format("this file is damaged: {}", error.what()));
  }
  fmt::print("saved {}\n", file.string());
  return kDone;
}

}  // namespace crowdsim::cli
