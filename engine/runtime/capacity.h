#pragma once
#include "engine/runtime/session.h"

namespace crowdsim::engine {

/// Searches for the largest number that passes a test. It brackets the answer by factors of four, then bisects with
/// geometric means until the bounds are within a tenth of each other.
class Bisection {
 public:
  Bisection(uint64_t first, uint64_t most) : trial_(std::min(first, most)), most_(most) {}

  /// Returns the number to test next, or 0 when the search is over.
  [[nodiscard]] uint64_t trial() const { return trial_; }
  void report(bool passed);
  /// Returns the largest number that has passed, or 0 if none has.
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

  /// Takes the time that one frame's work took, and must be called after every frame. Returns false when the search is
  /// over; the result then appears as a notice.
  bool update(double frame_ms);
  [[nodiscard]] uint64_t trial() const { return sizes_.trial(); }

 private:
  void start_trial();

  Session& session_;
  Bisection sizes_;
  int world_before_ = 0;
  std::vector<double> frames_;
};

}  // namespace crowdsim::engine
