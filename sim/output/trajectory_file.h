// One file of a trajectory, in any format.
#pragma once
#include <filesystem>
#include <memory>
#include <span>

#include "sim/output/trajectory.h"
#include "sim/plan/plan.h"

namespace crowdsim {

struct TrajectoryRow {
  Position position;
  Vec heading;
  uint32_t id;  ///< From 1.
  uint32_t floor;
};

struct TrajectoryTarget {
  std::filesystem::path file;
  const Plan& plan;
  double frames_per_second;
  std::optional<uint32_t> floor;  ///< Nothing for the file that holds everyone.
  uint64_t next_frame;
  std::optional<FileMark> mark;  ///< What sync() returned before that frame. Nothing for a new file.

  [[nodiscard]] bool shows_floors() const { return !floor && plan.floors() > 1; }
  /// The plan as one polygon, since PedPy takes no other: a thin strip joins any separate parts.
  [[nodiscard]] std::string geometry() const;
  /// Of the first so many bytes of the file.
  [[nodiscard]] FileMark mark_at(uint64_t size) const;
  [[noreturn]] void refuse_as_foreign() const;
};

/// Calls throw MachineError.
class TrajectoryFile {
 public:
  TrajectoryFile() = default;
  TrajectoryFile(const TrajectoryFile&) = delete;
  TrajectoryFile& operator=(const TrajectoryFile&) = delete;
  virtual ~TrajectoryFile() = default;

  virtual void add(uint64_t frame, std::span<const TrajectoryRow> rows) = 0;
  /// Readers see all of the frames that were added since the last call, or none.
  virtual void commit() = 0;
  /// Returns once it is on the disk.
  virtual FileMark sync() = 0;
};

/// JuPedSim's layout, version 2.
std::unique_ptr<TrajectoryFile> open_sqlite_trajectory(const TrajectoryTarget& target);
/// As PedPy reads it.
std::unique_ptr<TrajectoryFile> open_text_trajectory(const TrajectoryTarget& target);
/// JuPedSim's layout, version 1.
std::unique_ptr<TrajectoryFile> open_hdf5_trajectory(const TrajectoryTarget& target);

}  // namespace crowdsim
