#pragma once
#include "engine/runtime/session.h"

namespace crowdsim::engine {

/// Closes in on the largest number that passes a test: by factors of four, then by geometric means, to a tenth.
class Bisection {
 public:
  Bisection(uint64_t first, uint64_t most) : trial_(std::min(first, most)), most_(most) {}

  /// 0 when it is done.
  [[nodiscard]] uint64_t trial() const { return trial_; }
  void report(bool passed);
  /// 0 if none has passed.
  [[nodiscard]] uint64_t best() const { return passed_; }

 private:
  uint64_t trial_;
  uint64_t most_;
  uint64_t passed_ = 0;
  uint64_t failed_ = 0;
};

/// Finds the largest crowd of the open scenario that holds 60 frames a second, by running each size in the window.
class CapacitySearch {
 public:
  explicit CapacitySearch(Session& session);

  /// Call it with the work of each frame. Returns false when it is done, and has told the result.
  bool follow(double frame_ms);
  [[nodiscard]] uint64_t trial() const { return sizes_.trial(); }

 private:
  void start_trial();

  Session& session_;
  Bisection sizes_;
  int world_before_ = 0;
  std::vector<double> frames_;
};

}  // namespace crowdsim::engine
