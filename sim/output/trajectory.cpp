#include <fmt/format.h>

#include <future>
#include <utility>

#include "sim/api/id_order.h"
#include "sim/api/impl.h"
#include "sim/core/stopwatch.h"
#include "sim/io/checksum.h"
#include "sim/io/files.h"
#include "sim/output/trajectory_file.h"

namespace crowdsim {
namespace {

/// Frames are handed to the disk once they have so many rows, or have waited so long.
constexpr size_t kRowsInBatch = 250'000;
constexpr double kLongestWaitMs = 100;
/// Even an empty frame takes the memory of about so many rows.
constexpr size_t kRowsPerFrame = 32;

void make_rows(const SimState& people, double seconds_ago, const Plan& plan, std::vector<TrajectoryRow>& rows) {
  rows.clear();
  for (const uint32_t slot : slots_in_order_of_id(people.minds)) {
    const Body& body = people.bodies[slot];
    const Position p = plan.to_user(position_of(body));
    const Vec v = velocity_of(body);
    rows.push_back({{p.x - v.x * seconds_ago, p.y - v.y * seconds_ago},
                    heading_of(body),
                    people.minds[slot].id + 1,
                    plan.floor_at(position_of(body))});
  }
}

std::filesystem::path file_of_floor(const std::filesystem::path& whole, size_t floor) {
  return whole.parent_path() / fmt::format("trajectory-floor-{}{}", floor, whole.extension().string());
}

/// Returns trajectory.EXT with everyone, and with several floors a trajectory-floor-N.EXT for each.
std::vector<std::filesystem::path> trajectory_files(const std::filesystem::path& folder, TrajectoryFormat format,
                                                    const Plan& plan) {
  const std::string extension = std::array{".sqlite", ".txt", ".h5"}.at(static_cast<size_t>(format));
  std::vector files{folder / ("trajectory" + extension)};
  for (uint32_t floor = 0; plan.floors() > 1 && floor < plan.floors(); ++floor)
    files.push_back(file_of_floor(files.front(), floor));
  return files;
}

/// Frame k is at k / fps seconds, which need not be the time of a step. It is taken at the next step.
uint64_t step_of_frame(uint64_t frame, double frames_per_second) {
  return first_step_from(static_cast<double>(frame) / frames_per_second);
}

/// Makes way for new files. An earlier trajectory may have had more floors, and what SQLite left beside its files would
/// be applied to the new.
void prepare_new(std::vector<std::filesystem::path> files, bool overwrite) {
  const size_t own = files.size();
  for (std::filesystem::path next; exists(next = file_of_floor(files.front(), files.size() - 1));)
    files.push_back(next);
  for (const std::filesystem::path& file : files) require_free(file, overwrite, "'overwrite'");
  for (const std::filesystem::path& file : files) {
    for (const char* ending : {"-wal", "-shm", "-journal"}) std::filesystem::remove(file.string() + ending);
  }
  for (; files.size() > own; files.pop_back()) std::filesystem::remove(files.back());
}

}  // namespace

uint64_t first_frame_from(uint64_t step, double frames_per_second) {
  auto frame = static_cast<uint64_t>(seconds_at(std::max<uint64_t>(step, 1) - 1) * frames_per_second);
  while (frames_per_second > 0 && step_of_frame(frame, frames_per_second) < step) ++frame;
  return frame;
}

std::string TrajectoryTarget::geometry() const {
  const Shape shape = plan.shape(floor);
  return (shape.parts() > 1 ? shape.threaded(0.002).snapped(1e-4) : shape).wkt(4);
}

FileMark TrajectoryTarget::mark_at(uint64_t size) const {
  const uint64_t tail = std::min<uint64_t>(size, 4096);
  return {size, checksum_of(start_of(file, tail, size - tail))};
}

void TrajectoryTarget::refuse_as_foreign() const {
  throw InputError(file.string(),
                   "it lacks frames that the checkpoint counts on, or is another run's; resume into another --out");
}

/// One batch is being written while the next is gathered.
class TrajectoryWriter::Worker {
 public:
  struct Frame {
    SimState people;
    double seconds_ago;
  };

  Worker(const std::filesystem::path& folder, const Simulation::Impl& simulation, const TrajectoryOptions& options,
         const TrajectoryMark& mark)
      : simulation_(simulation),
        plan_(simulation.world.plan),
        frames_per_second_(options.frames_per_second),
        taken_(mark.frames),
        frames_(mark.frames) {
    const auto open = std::array{open_sqlite_trajectory, open_text_trajectory, open_hdf5_trajectory}.at(
        static_cast<size_t>(options.format));
    const std::vector<std::filesystem::path> files = trajectory_files(folder, options.format, plan_);
    make_folder(folder);
    if (mark.files.empty()) prepare_new(files, options.overwrite);
    for (const std::filesystem::path& file : files) {
      const size_t i = files_.size();
      files_.push_back(open({file, plan_, frames_per_second_, i == 0 ? std::nullopt : std::optional<uint32_t>(i - 1),
                             mark.frames, i < mark.files.size() ? std::optional(mark.files[i]) : std::nullopt}));
    }
  }

  int record() {
    const uint64_t now = simulation_.backend->step_count();
    const double due = static_cast<double>(taken_) / frames_per_second_;
    if (now > first_step_from(due)) {
      throw InputError(
          fmt::format("the frame at {:.2f} s was missed; take at most as many steps as record() returns", due));
    }
    const std::vector<uint32_t>& restored = simulation_.restored_steps;
    uint64_t earliest = now;
    for (size_t i = restores_seen_; i < restored.size(); ++i) earliest = std::min<uint64_t>(earliest, restored[i]);
    if (taken_ > 0 && earliest < step_of_frame(taken_ - 1, frames_per_second_))
      throw InputError("the simulation has gone back before the trajectory's last frame; start another trajectory");
    restores_seen_ = restored.size();
    if (now == first_step_from(due)) {
      SimState people = simulation_.backend->save_people();
      // A run that has finished has no frame of its empty plan.
      if (people.bodies.empty() && people.counters.entered == simulation_.world.spawns.size()) return 1;
      push({std::move(people), std::max(seconds_at(now) - due, 0.0)});
    }
    return static_cast<int>(std::min<uint64_t>(step_of_frame(taken_, frames_per_second_) - now, INT32_MAX));
  }

  TrajectoryMark sync() {
    hand_over();
    await_batch();
    TrajectoryMark mark{frames_};
    for (const auto& file : files_) mark.files.push_back(file->sync());
    return mark;
  }

 private:
  void push(Frame frame) {
    gathered_rows_ += frame.people.bodies.size() + kRowsPerFrame;
    gathered_.push_back(std::move(frame));
    ++taken_;
    if (gathered_rows_ >= kRowsInBatch || since_batch_.ms() > kLongestWaitMs) hand_over();
  }

  /// A failure stays in the future, so no later batch is written after the gap.
  void await_batch() const {
    if (writing_.valid()) writing_.get();
  }

  void hand_over() {
    await_batch();
    writing_ = std::async(std::launch::async, [this, batch = std::exchange(gathered_, {})] { write(batch); });
    gathered_rows_ = 0;
    since_batch_.lap();
  }

  void write(const std::vector<Frame>& batch) {
    std::vector<std::vector<TrajectoryRow>> by_floor(files_.size() - 1);
    for (const Frame& frame : batch) {
      make_rows(frame.people, frame.seconds_ago, plan_, rows_);
      files_[0]->add(frames_, rows_);
      for (size_t i = 0; !by_floor.empty() && i < rows_.size(); ++i) by_floor[rows_[i].floor].push_back(rows_[i]);
      for (size_t floor = 0; floor < by_floor.size(); ++floor) {
        files_[floor + 1]->add(frames_, by_floor[floor]);
        by_floor[floor].clear();
      }
      ++frames_;
    }
    for (const auto& file : files_) file->commit();
  }

  const Simulation::Impl& simulation_;
  const Plan& plan_;
  size_t restores_seen_ = simulation_.restored_steps.size();
  double frames_per_second_;
  uint64_t taken_;   ///< So many frames have been taken from the simulation.
  uint64_t frames_;  ///< So many of them have been written.
  std::vector<std::unique_ptr<TrajectoryFile>> files_;
  std::vector<TrajectoryRow> rows_;
  std::vector<Frame> gathered_;
  size_t gathered_rows_ = 0;
  Stopwatch since_batch_;
  std::shared_future<void> writing_;  ///< It comes last, so that it is waited for before the rest goes.
};

TrajectoryWriter::TrajectoryWriter(const std::filesystem::path& folder, const Simulation& simulation,
                                   const TrajectoryOptions& options, const std::optional<TrajectoryMark>& mark) {
  const double rate = options.frames_per_second;
  if (std::isnan(rate) || rate <= 0 || rate > kStepsPerSecond)
    throw InputError(
        fmt::format("a trajectory needs above 0 and at most {} frames a second, not {}", kStepsPerSecond, rate));
  const Simulation::Impl& impl = Simulation::Impl::of(simulation);
  worker_ = std::make_unique<Worker>(folder, impl, options,
                                     mark.value_or(TrajectoryMark{first_frame_from(impl.backend->step_count(), rate)}));
}

TrajectoryWriter::~TrajectoryWriter() {
  try {
    worker_->sync();
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): a destructor has nobody to tell.
  }
}

int TrajectoryWriter::record() { return worker_->record(); }

TrajectoryMark TrajectoryWriter::sync() { return worker_->sync(); }

}  // namespace crowdsim
