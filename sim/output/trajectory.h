#pragma once
#include <array>
#include <filesystem>
#include <memory>

#include "crowdsim/simulation.h"

namespace crowdsim {

struct World;

enum class TrajectoryFormat : uint8_t { kSqlite, kText, kHdf5 };
/// In that order.
inline constexpr std::array kTrajectoryFormats{"sqlite", "text", "hdf5"};

struct FileMark {
  uint64_t size = 0;   ///< In bytes or frames.
  uint64_t check = 0;  ///< Of what it ends with, which tells it from another run's file.
  bool operator==(const FileMark&) const = default;
};

/// How far a trajectory has come.
struct TrajectoryMark {
  uint64_t frames = 0;
  std::vector<FileMark> files{};  ///< Empty if there are none yet.
};

/// trajectory.EXT with everyone, and with several floors a trajectory-floor-N.EXT for each.
std::vector<std::filesystem::path> trajectory_files(const std::filesystem::path& folder, TrajectoryFormat format,
                                                    const World& world);

/// Writes frames on a thread of its own. Calls throw MachineError, also for a failure of an earlier frame.
class TrajectoryWriter {
 public:
  /// Goes on from `mark`, and cuts existing files back to it. Throws InputError if they do not reach it.
  TrajectoryWriter(const std::filesystem::path& folder, TrajectoryFormat format, const World& world,
                   double frames_per_second, const TrajectoryMark& mark);
  ~TrajectoryWriter();

  /// The next frame shows people where they were `seconds_ago`, at most one step. Waits if the disk is far behind.
  void add_frame(const Simulation& simulation, double seconds_ago);
  /// Returns once all frames so far are on the disk.
  TrajectoryMark sync();

 private:
  class Worker;
  std::unique_ptr<Worker> worker_;
};

}  // namespace crowdsim
