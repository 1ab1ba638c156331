#pragma once
#include <filesystem>
#include <memory>

#include "crowdsim/scenario.h"

struct sqlite3;

namespace crowdsim {

/// Reads a trajectory file of JuPedSim's layout, versions 1 and 2, frame by frame. A bad file gives an InputError.
class TrajectoryReader {
 public:
  /// A row says where one person is in one frame.
  struct Row {
    int64_t id = 0;
    Position position;
    uint32_t floor = 0;
  };

  explicit TrajectoryReader(const std::filesystem::path& file);

  /// Returns the plan with nobody in it. Each floor is read from its own file beside this one, if that is there.
  [[nodiscard]] Scenario plan() const;
  [[nodiscard]] double frames_per_second() const { return frames_per_second_; }
  [[nodiscard]] int64_t frames() const { return frames_; }
  /// Returns a frame's rows in the order of their ids. `number` counts from the first frame in the file.
  [[nodiscard]] std::vector<Row> frame(int64_t number) const;

 private:
  std::filesystem::path file_;
  std::shared_ptr<sqlite3> connection_;
  double frames_per_second_ = 0;
  int64_t first_ = 0;
  int64_t frames_ = 0;
  bool has_floors_ = false;
};

/// Returns whether the file begins as an SQLite database does.
bool is_trajectory_file(const std::filesystem::path& file);

}  // namespace crowdsim
