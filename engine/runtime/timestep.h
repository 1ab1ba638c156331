#pragma once

namespace crowdsim::engine {

/// A frame may take this many ms at 60 frames a second.
inline constexpr double kFrameBudget = 1000.0 / 60;

/// This is the accumulator of a fixed-timestep loop. It turns elapsed time into whole steps, and keeps the remainder.
class Timestep {
 public:
  /// Returns how many steps to take now that `real_seconds` have passed. Time beyond a cap is dropped, so a machine
  /// that is too slow shows slow motion instead of ever longer frames. The cap is four frames' worth of steps, and no
  /// more than fit a frame at `step_ms` each, but at least one.
  int advance(double real_seconds, double speed, double step_ms);

  /// Returns how long before the last step the time to draw lies. People are interpolated between their last two
  /// positions.
  [[nodiscard]] double seconds_behind() const;

 private:
  double owed_steps_ = 0;
};

}  // namespace crowdsim::engine
