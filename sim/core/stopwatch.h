#pragma once
#include <chrono>
#include <utility>

#include "crowdsim/compute.h"

namespace crowdsim {

/// A stopwatch measures wall-clock time from its construction or from the last lap.
class Stopwatch {
 public:
  [[nodiscard]] double ms() const { return between(start_, Clock::now()); }
  /// Returns the milliseconds since the last lap, and starts a new one.
  double lap() {
    const Clock::time_point now = Clock::now();
    return between(std::exchange(start_, now), now);
  }

 private:
  using Clock = std::chrono::steady_clock;
  static double between(Clock::time_point from, Clock::time_point to) {
    return std::chrono::duration<double, std::milli>(to - from).count();
  }
  Clock::time_point start_ = Clock::now();
};

}  // namespace crowdsim
