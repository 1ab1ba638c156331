#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

#include "sim/api/internal.h"
#include "sim/core/first_release.h"
#include "sim/core/text.h"
#include "sim/output/tables.h"
#include "sim/scenes/scenes.h"
#include "sim/world/world.h"
#include "tools/cli/output.h"
#include "tools/cli/progress.h"
#include "tools/cli/results_folder.h"
#include "tools/cli/resume.h"
#include "tools/cli/summary.h"
#include "tools/study/manifest.h"

namespace crowdsim::cli {
namespace {

namespace fs = std::filesystem;

/// Steps between two looks at the crowd. It divides StallWatch::kInterval.
constexpr uint64_t kStride = 30;

class Run {
 public:
  Run(Simulation& simulation, Checkpoint start, const RunOptions& options)
      : simulation_(simulation),
        checkpoint_(std::move(start)),
        folder_(options.out),
        ms_between_checkpoints_(1000 * options.checkpoint_every),
        last_step_(checkpoint_.until ? first_step_from(*checkpoint_.until) : UINT32_MAX),
        frames_(checkpoint_.trajectory.frames),
        timeline_(simulation, std::move(checkpoint_.samples)),
        watch_(std::move(checkpoint_.stall)) {
    checkpoint_.snapshot.reset();
    if (checkpoint_.frames_per_second > 0)
      writer_.emplace(folder_, checkpoint_.format, world_of(simulation), checkpoint_.frames_per_second,
                      checkpoint_.trajectory);
  }

  /// Writes all but the summary. Returns whether the crowd stalled.
  bool simulate() {
    fs::remove(folder_ / kSummaryFile);  // of where it stopped before
    Progress progress;
    bool stalled = false;
    Statistics now = simulation_.statistics();
    for (;; now = simulation_.statistics()) {
      record(now);
      show(progress, now);
      if (now.finished() || now.step >= last_step_ || was_interrupted()) break;
      if (since_checkpoint_.ms() >= ms_between_checkpoints_) save();
      stalled = now.step % StallWatch::kInterval == 0 && watch_.stalled(simulation_, now);
      if (stalled) break;
      const uint64_t next =
          std::min({(now.step / kStride + 1) * kStride, next_frame_step(), timeline_.next_step(), last_step_});
      simulation_.step(static_cast<int>(next - now.step));
    }
    // Before the last sample, which an unbroken run would not take.
    now.finished() ? sync() : save();
    writer_.reset();
    timeline_.sample();
    write_tables(folder_, simulation_, timeline_);
    return stalled;
  }

 private:
  /// Frame k is at k / fps seconds, which need not be the time of a step.
  [[nodiscard]] double next_frame_time() const { return static_cast<double>(frames_) / checkpoint_.frames_per_second; }
  [[nodiscard]] uint64_t next_frame_step() const { return writer_ ? first_step_from(next_frame_time()) : UINT64_MAX; }

  void record(const Statistics& now) {
    if (writer_ && now.step == next_frame_step() && !now.finished()) {
      writer_->add_frame(simulation_, std::max(now.time() - next_frame_time(), 0.0));
      ++frames_;
    }
    if (now.step == timeline_.next_step()) timeline_.sample();
  }

  void show(Progress& progress, const Statistics& now) const {
    const double gone =
        now.finished() ? 1 : static_cast<double>(now.arrived) / static_cast<double>(now.spawned + now.to_enter);
    progress.update(
        now.step >= last_step_ ? 1 : std::max(gone, static_cast<double>(now.step) / static_cast<double>(last_step_)),
        fmt::format("{:.1f} s, {} arrived, {} remaining", now.time(), with_commas(now.arrived),
                    with_commas(now.remaining)));
  }

  void sync() {
    if (writer_) checkpoint_.trajectory = writer_->sync();
  }

  /// The trajectory comes first, so that it is never behind the checkpoint.
  void save() {
    sync();
    checkpoint_.samples = timeline_.samples();
    checkpoint_.stall = watch_.memory();
    checkpoint_.snapshot = {backend_of(simulation_).save(), backend_of(simulation_).measure_sums(), {}};
    save_checkpoint(folder_ / kCheckpointFile, checkpoint_);
    checkpoint_.snapshot.reset();
    since_checkpoint_.lap();
  }

  Simulation& simulation_;
  Checkpoint checkpoint_;
  fs::path folder_;
  double ms_between_checkpoints_;
  uint64_t last_step_;
  uint64_t frames_;
  Timeline timeline_;
  StallWatch watch_;
  std::optional<TrajectoryWriter> writer_;
  Stopwatch since_checkpoint_;
};

void prepare(const ResultsFolder& folder, const Start& start, const RunOptions& options, bool in_place) {
  const Checkpoint& checkpoint = start.checkpoint;
  folder.remove_drafts();
  if (in_place && !checkpoint.trajectory.files.empty()) return;
  if (in_place) {
    for (const fs::path& file : trajectory_files(options.out, checkpoint.format, world_of(start.simulation))) {
      for (const char* ending : {"-wal", "-shm", "-journal", ""}) fs::remove(file.string() + ending);
    }
    return;
  }
  ResultsFolder::require_free(options.out, options.overwrite);  // again, now that no other run can write here
  folder.remove_results();
  save_checkpoint(fs::path(options.out) / kCheckpointFile, checkpoint);
}

}  // namespace

Status run(const Setup& setup, const RunOptions& options) {
  const StoredInputScope stored_inputs(!options.resume.empty());
  const bool in_place = !options.resume.empty() && ResultsFolder::holds(options.out, options.resume);
  if (!options.resume.empty() && !fs::exists(options.resume) &&
      fs::exists(fs::path(options.resume).replace_filename(kSummaryFile)))
    throw InputError(options.resume, "there is no such checkpoint; a run removes its own once everyone has arrived");
  ResultsFolder::require_free(options.out, options.overwrite || in_place);
  Start start = start_of_run(setup, options, in_place);
  Simulation& simulation = start.simulation;
  if (world_of(simulation).people() == 0 && is_plan_file(setup.scenario))
    throw InputError(setup.scenario,
                     "this is a plan with nobody in it; 'crowdsim import' makes a scenario of it, to which you add "
                     "exits and crowds");
  if (!start.checkpoint.until) require_an_end(world_of(simulation));
  announce(simulation, setup.compute);

  study::RunManifest manifest =
      study::manifest_of(setup.scenario, start.checkpoint.text, start.checkpoint.overrides, start.checkpoint.until);
  const ResultsFolder folder(options.out);
  stop_gently_on_signals();
  prepare(folder, start, options, in_place);
  manifest.save_files(options.out);
  const study::Json repeat = std::exchange(manifest, {}).to_json();
  const fs::path checkpoint = fs::path(options.out) / kCheckpointFile;
  try {
    const bool stalled = Run(simulation, std::move(start.checkpoint), options).simulate();
    report_end(simulation, options.out, stalled, repeat);
    if (simulation.statistics().finished()) {
      fs::remove(checkpoint);
    } else if (!stalled) {
      fmt::print(stderr, "to go on, add --resume {}\n", checkpoint.string());
    }
    return stalled ? kFailedCheck : kDone;
  } catch (const MachineError& error) {
    throw MachineError(fmt::format("{}; once that is put right, add --resume {}", error.what(), checkpoint.string()));
  }
}

}  // namespace crowdsim::cli
