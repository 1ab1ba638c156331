#pragma once
#include "sim/io/trajectory_reader.h"
#include "sim/model/sprite.h"
#include "sim/plan/plan.h"

namespace crowdsim::engine {

/// The people of a trajectory file at any time, between its frames too.
class Replay {
 public:
  explicit Replay(TrajectoryReader reader) : reader_(std::move(reader)) {}

  [[nodiscard]] double duration() const {
    return static_cast<double>(reader_.frames() - 1) / reader_.frames_per_second();
  }
  /// Throws InputError.
  void show(const Plan& plan, double time);
  [[nodiscard]] const std::vector<Sprite>& sprites() const { return sprites_; }

 private:
  TrajectoryReader reader_;
  int64_t frame_ = -2;
  std::vector<TrajectoryReader::Row> before_;
  std::vector<TrajectoryReader::Row> after_;
  std::vector<Sprite> sprites_;
};

}  // namespace crowdsim::engine
