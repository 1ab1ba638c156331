#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

#include "sim/core/first_release.h"
#include "sim/core/text.h"
#include "sim/scenes/load_scenario.h"
#include "tools/cli/output.h"
#include "tools/cli/progress.h"
#include "tools/cli/results_folder.h"
#include "tools/cli/resume.h"
#include "tools/cli/summary.h"
#include "tools/study/outcome.h"

namespace crowdsim::cli {
namespace {

namespace fs = std::filesystem;

/// The command looks for Ctrl-C and a due checkpoint once in so many steps.
constexpr uint64_t kStride = 30;

/// This watches Simulation::run(), and writes the trajectory, the checkpoints and the progress bar.
class Recorder {
 public:
  Recorder(const Simulation& simulation, RunRecord record, const fs::path& folder, double checkpoint_every)
      : simulation_(simulation),
        record_(std::move(record)),
        checkpoint_(folder / kCheckpointFile),
        ms_between_checkpoints_(1000 * checkpoint_every) {
    record_.started = true;
    // A run that was killed before its first checkpoint with frames may have left files.
    record_.trajectory.overwrite = true;
    if (record_.trajectory.frames_per_second > 0) writer_.emplace(folder, simulation, record_.trajectory, record_.mark);
  }

  int watch(const Statistics& now) {
    const int to_frame = writer_ ? writer_->record() : INT32_MAX;
    show_progress(now);
    if (was_interrupted()) return 0;
    if (!now.finished() && since_checkpoint_.ms() >= ms_between_checkpoints_) save_checkpoint();
    return std::min(to_frame, static_cast<int>(kStride - now.step % kStride));
  }

  /// Brings the files up to date at the end of the run.
  void finish(Ending ending) { ending == Ending::kFinished ? sync() : save_checkpoint(); }

 private:
  void show_progress(const Statistics& now) {
    const double gone =
        now.finished() ? 1 : static_cast<double>(now.arrived) / static_cast<double>(now.spawned + now.to_enter);
    const double until = record_.until.value_or(HUGE_VAL);
    progress_.update(now.time() >= until ? 1 : std::max(gone, now.time() / until),
                     fmt::format("{:.1f} s, {} arrived, {} remaining", now.time(), with_commas(now.arrived),
                                 with_commas(now.remaining)));
  }

  void sync() {
    if (writer_) record_.mark = writer_->sync();
  }

  /// The trajectory comes first, so that it is never behind the checkpoint.
  void save_checkpoint() {
    sync();
    Checkpoint::save(checkpoint_, simulation_, record_);
    since_checkpoint_.lap();
  }

  const Simulation& simulation_;
  RunRecord record_;
  fs::path checkpoint_;
  double ms_between_checkpoints_;
  std::optional<TrajectoryWriter> writer_;
  Progress progress_;
  Stopwatch since_checkpoint_;
};

Ending simulate(Start& start, const fs::path& folder, double checkpoint_every) {
  const std::optional<double> until = start.record.until;
  Recorder recorder(start.simulation, start.record, folder, checkpoint_every);
  const Ending ending = start.simulation.run(until, [&](const Statistics& now) { return recorder.watch(now); });
  recorder.finish(ending);
  return ending;
}

/// Returns the checkpoint that --resume means. If DIR/checkpoint is not there, it stands for that of a staged run.
fs::path checkpoint_meant(const fs::path& given) {
  if (given.empty() || fs::exists(given)) return given;
  fs::path staged = ResultsFolder::staging_of(given.parent_path()) / kCheckpointFile;
  if (given.filename() == kCheckpointFile && fs::exists(staged)) return staged;
  if (fs::exists(fs::path(given).replace_filename(kSummaryFile)))
    throw InputError(given.string(), "there is no such checkpoint; a run removes its own once everyone has arrived");
  return given;
}

}  // namespace

Status run(const Setup& setup, RunOptions options) {
  ResultsFolder::recover(options.out);
  options.resume = checkpoint_meant(options.resume);
  const bool resumes = !options.resume.empty();
  const StoredInputScope stored_inputs(resumes);
  const bool staged = resumes && ResultsFolder::holds(ResultsFolder::staging_of(options.out), options.resume);
  const bool in_place = staged || (resumes && ResultsFolder::holds(options.out, options.resume));
  ResultsFolder::require_free(options.out, options.overwrite || in_place);
  Start start = start_of_run(setup, options, in_place);
  Simulation& simulation = start.simulation;
  if (simulation.layout().people == 0 && is_plan_file(setup.scenario))
    throw InputError(setup.scenario,
                     "this is a plan with nobody in it; 'crowdsim import' makes a scenario of it, to which you add "
                     "exits and crowds");
  if (!start.record.until) study::require_an_end(simulation);
  announce(simulation, setup.compute);

  study::RunManifest manifest =
      study::manifest_of(setup.scenario, start.record.text, start.record.overrides, start.record.until);
  Inputs inputs = input_files(setup.scenario, start.record.text);
  if (resumes && !in_place) inputs.emplace_back(options.resume);
  ResultsFolder::require_no_inputs(options.out, inputs, manifest);
  ResultsFolder folder(options.out);
  stop_gently_on_signals();
  if (in_place) {
    folder.go_on(staged);
    folder.set_summary_aside();
  } else {
    ResultsFolder::require_free(options.out, options.overwrite);  // No other run can write here any more.
    folder.begin();
    Checkpoint::save(folder.live() / kCheckpointFile, simulation, start.record);
  }
  manifest.save_files(folder.live());
  const study::Json repeat = std::exchange(manifest, {}).to_json();
  const auto advice = [&] { return fmt::format("add --resume {}", (folder.live() / kCheckpointFile).string()); };
  try {
    const Ending ending = simulate(start, folder.live(), options.checkpoint_every);
    write_tables(folder.staging(), simulation, true);
    save_summary(folder.staging() / kSummaryFile, start, ending, repeat);
    folder.commit(ending != Ending::kStopped);
    if (ending == Ending::kFinished) fs::remove(folder.live() / kCheckpointFile);
    print_summary(simulation, ending, folder.live());
    if (ending == Ending::kUntil || ending == Ending::kStopped) fmt::print(stderr, "to go on, {}\n", advice());
    return ending == Ending::kStalled ? kFailedCheck : kDone;
  } catch (const MachineError& error) {
    throw MachineError(fmt::format("{}; once that is put right, {}", error.what(), advice()));
  }
}

}  // namespace crowdsim::cli
