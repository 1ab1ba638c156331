#pragma once

namespace crowdsim::engine {

/// One frame at 60 a second, in ms.
inline constexpr double kFrameBudget = 1000.0 / 60;

/// Turns the time that passes into whole steps, and keeps the remainder.
class Timestep {
 public:
  /// The steps to take now that `real_seconds` have passed. Time beyond the cap is dropped, so a machine that is too
  /// slow shows slow motion instead of ever longer frames. The cap is four frames' worth of steps, and no more than
  /// fit a frame at `step_ms` each, but at least one.
  int advance(double real_seconds, double speed, double step_ms);

  /// How far the moment to show lies before the last step: people are drawn between their last two positions.
  [[nodiscard]] double seconds_behind() const;

 private:
  double owed_steps_ = 0;
};

}  // namespace crowdsim::engine
