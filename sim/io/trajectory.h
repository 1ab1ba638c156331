#pragma once
#include <filesystem>
#include <memory>

#include "sim/simulation.h"

namespace crowdsim {

/// Writes frames in JuPedSim's SQLite layout, version 2, on a thread of its own. The file only ever holds whole
/// frames. Calls throw MachineError, also for a failure of an earlier frame.
class TrajectoryWriter {
 public:
  /// With several floors, NAME.sqlite gets a column for the floor, and each has a NAME-floor-N.sqlite beside it. None
  /// of them may exist.
  TrajectoryWriter(const std::filesystem::path& file, const World& world, double frames_per_second);
  ~TrajectoryWriter();

  /// The next frame shows people where they were `seconds_ago`, at most one step. Waits if the disk is far behind.
  void add_frame(std::vector<Person> people, double seconds_ago);
  /// Returns once everything is on disk.
  void finish();

 private:
  class Worker;
  std::unique_ptr<Worker> worker_;
};

}  // namespace crowdsim
