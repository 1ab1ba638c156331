// Each format of a trajectory implements this interface for one file.
#pragma once
#include <filesystem>
#include <memory>
#include <span>

#include "crowdsim/output.h"
#include "sim/plan/plan.h"

namespace crowdsim {

using FileMark = TrajectoryMark::File;

/// This is one person in one frame.
struct TrajectoryRow {
  Position position;
  Vec heading;
  uint32_t id;  ///< It counts from 1.
  uint32_t floor;
};

/// This says which file to write, and from which frame on.
struct TrajectoryTarget {
  std::filesystem::path file;
  const Plan& plan;
  double frames_per_second;
  std::optional<uint32_t> floor;  ///< The file that holds everyone has none.
  uint64_t next_frame;
  std::optional<FileMark> mark;  ///< sync() returned this before that frame. A new file has none.

  [[nodiscard]] bool shows_floors() const { return !floor && plan.floors() > 1; }
  /// Returns the plan as one polygon, since PedPy takes no other: a thin strip joins any separate parts.
  [[nodiscard]] std::string geometry() const;
  /// Returns the mark of the first so many bytes of the file.
  [[nodiscard]] FileMark mark_at(uint64_t size) const;
  [[noreturn]] void refuse_as_foreign() const;
};

/// This is one open file of a trajectory. Its calls throw MachineError.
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

/// The file has JuPedSim's layout, version 2.
std::unique_ptr<TrajectoryFile> open_sqlite_trajectory(const TrajectoryTarget& target);
/// The file has the columns that PedPy reads.
std::unique_ptr<TrajectoryFile> open_text_trajectory(const TrajectoryTarget& target);
/// The file has JuPedSim's layout, version 1.
std::unique_ptr<TrajectoryFile> open_hdf5_trajectory(const TrajectoryTarget& target);

}  // namespace crowdsim
