#pragma once
#include "sim/io/trajectory_reader.h"
#include "sim/model/sprite.h"
#include "sim/plan/plan.h"

namespace crowdsim::engine {

/// Gives the people of a trajectory file at any time, by linear interpolation between its frames.
class Replay {
 public:
  explicit Replay(TrajectoryReader reader) : reader_(std::move(reader)) {}

  [[nodiscard]] double duration() const {
    return static_cast<double>(reader_.frames() - 1) / reader_.frames_per_second();
  }
  /// Sets sprites() to the people at `time`, in seconds. Throws InputError if the file cannot be read there.
  void interpolate(const Plan& plan, double time);
  [[nodiscard]] const std::vector<Sprite>& sprites() const { return sprites_; }

 private:
  TrajectoryReader reader_;
  int64_t frame_ = -2;
  std::vector<TrajectoryReader::Row> before_;
  std::vector<TrajectoryReader::Row> after_;
  std::vector<Sprite> sprites_;
};

}  // namespace crowdsim::engine
