#pragma once
#include <filesystem>
#include <memory>

#include "crowdsim/scenario.h"

struct sqlite3;

namespace crowdsim {

/// Reads a trajectory file of JuPedSim's layout, versions 1 and 2, frame by frame. Throws InputError.
class TrajectoryReader {
 public:
  struct Row {
    int64_t id = 0;
    Position position;
    uint32_t floor = 0;
  };

  explicit TrajectoryReader(const std::filesystem::path& file);

  /// Its plan, with nobody in it. Floors are read from the files of their own beside it, if those are there.
  [[nodiscard]] Scenario plan() const;
  [[nodiscard]] double frames_per_second() const { return frames_per_second_; }
  [[nodiscard]] int64_t frames() const { return frames_; }
  /// Counted from the first in the file. By id.
  [[nodiscard]] std::vector<Row> frame(int64_t number) const;

 private:
  std::filesystem::path file_;
  std::shared_ptr<sqlite3> connection_;
  double frames_per_second_ = 0;
  int64_t first_ = 0;
  int64_t frames_ = 0;
  bool has_floors_ = false;
};

/// By its first bytes.
bool is_trajectory_file(const std::filesystem::path& file);

}  // namespace crowdsim
