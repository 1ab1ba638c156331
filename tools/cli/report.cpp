#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "sim/core/first_release.h"
#include "sim/io/files.h"
#include "tools/cli/commands.h"
#include "tools/cli/output.h"
#include "tools/cli/progress.h"
#include "tools/cli/results_folder.h"
#include "tools/report/study_page.h"
#include "tools/study/summary.h"

namespace crowdsim::cli {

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
    Inputs inputs = ResultsFolder::results_in(folder);
    std::erase(inputs, folder / kReportFile);
    require_output({file, output.overwrite || output.file.empty()},
                   output.file.empty() ? "" : head.at("scenario").get<std::string>(), inputs);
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
