#include "sim/output/trajectory.h"

#include <fmt/format.h>

#include <future>
#include <utility>

#include "sim/api/internal.h"
#include "sim/backend/backend.h"
#include "sim/core/stopwatch.h"
#include "sim/io/archive.h"
#include "sim/output/trajectory_file.h"
#include "sim/world/world.h"

namespace crowdsim {
namespace {

/// Frames are handed to the disk once they have so many rows, or have waited so long.
constexpr size_t kRowsInBatch = 250'000;
constexpr double kLongestWaitMs = 100;

void make_rows(const SimState& people, double seconds_ago, const Plan& plan, std::vector<TrajectoryRow>& rows) {
  rows.clear();
  for (const uint32_t slot : people.slots_by_id()) {
    if (slot == kNone) continue;
    const Body& body = people.bodies[slot];
    const Position p = plan.to_user(position_of(body));
    const Vec v = velocity_of(body);
    rows.push_back({{p.x - v.x * seconds_ago, p.y - v.y * seconds_ago},
                    heading_of(body),
                    people.minds[slot].id + 1,
                    plan.floor_at(position_of(body))});
  }
}

}  // namespace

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

std::vector<std::filesystem::path> trajectory_files(const std::filesystem::path& folder, TrajectoryFormat format,
                                                    const World& world) {
  const std::string extension = std::array{".sqlite", ".txt", ".h5"}.at(static_cast<size_t>(format));
  std::vector files{folder / ("trajectory" + extension)};
  for (uint32_t floor = 0; world.plan.floors() > 1 && floor < world.plan.floors(); ++floor)
    files.push_back(folder / fmt::format("trajectory-floor-{}{}", floor, extension));
  return files;
}

/// One batch is being written while the next is gathered.
class TrajectoryWriter::Worker {
 public:
  struct Frame {
    SimState people;
    double seconds_ago;
  };

  Worker(const std::filesystem::path& folder, TrajectoryFormat format, const World& world, double frames_per_second,
         const TrajectoryMark& mark)
      : plan_(world.plan), frames_(mark.frames) {
    const auto open =
        std::array{open_sqlite_trajectory, open_text_trajectory, open_hdf5_trajectory}.at(static_cast<size_t>(format));
    for (const std::filesystem::path& file : trajectory_files(folder, format, world)) {
      const size_t i = files_.size();
      files_.push_back(open({file, plan_, frames_per_second, i == 0 ? std::nullopt : std::optional<uint32_t>(i - 1),
                             mark.frames, i < mark.files.size() ? std::optional(mark.files[i]) : std::nullopt}));
    }
  }

  void push(Frame frame) {
    gathered_rows_ += frame.people.bodies.size() + 1;
    gathered_.push_back(std::move(frame));
    if (gathered_rows_ >= kRowsInBatch || since_batch_.ms() > kLongestWaitMs) hand_over();
  }

  TrajectoryMark sync() {
    hand_over();
    writing_.get();
    TrajectoryMark mark{frames_};
    for (const auto& file : files_) mark.files.push_back(file->sync());
    return mark;
  }

 private:
  void hand_over() {
    if (writing_.valid()) writing_.get();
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

  const Plan& plan_;
  uint64_t frames_;
  std::vector<std::unique_ptr<TrajectoryFile>> files_;
  std::vector<TrajectoryRow> rows_;
  std::vector<Frame> gathered_;
  size_t gathered_rows_ = 0;
  Stopwatch since_batch_;
  std::future<void> writing_;  ///< Last, so that it is waited for before the rest goes.
};

TrajectoryWriter::TrajectoryWriter(const std::filesystem::path& folder, TrajectoryFormat format, const World& world,
                                   double frames_per_second, const TrajectoryMark& mark)
    : worker_(std::make_unique<Worker>(folder, format, world, frames_per_second, mark)) {}

TrajectoryWriter::~TrajectoryWriter() = default;

void TrajectoryWriter::add_frame(const Simulation& simulation, double seconds_ago) {
  worker_->push({backend_of(simulation).save_people(), seconds_ago});
}

TrajectoryMark TrajectoryWriter::sync() { return worker_->sync(); }

}  // namespace crowdsim
