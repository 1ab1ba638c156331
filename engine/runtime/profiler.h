#pragma once
#include <deque>
#include <vector>

#include "crowdsim/simulation.h"
#include "sim/core/stopwatch.h"

namespace crowdsim::engine {

/// Summarises a set of timings.
struct TimingSummary {
  double mean = 0;
  double p50 = 0;
  double p99 = 0;
  double max = 0;
};

/// Returns the mean, the maximum and the nearest-rank percentiles, or zeros if there are no samples.
TimingSummary summarise_times(std::vector<double> samples);

/// Keeps the times of the latest frames and of their stages, in ms.
class Profiler {
 public:
  explicit Profiler(size_t frames_kept) : frames_kept_(frames_kept) {}

  struct Frame {
    double end = 0;  ///< The frame ended this long after the profiler was made.
    double ms = 0;   ///< Its work took this long.
    std::vector<StageTime> stages{};
  };

  void add_stages(const std::vector<StageTime>& stages);
  /// Ends a frame, which gets the stages that were added since the last one.
  void add_frame(double ms);

  /// Returns the kept frames, the oldest first.
  [[nodiscard]] const std::deque<Frame>& frames() const { return frames_; }
  [[nodiscard]] TimingSummary spread() const;
  /// Returns the frames in Chrome's trace format, which Perfetto opens. The stages of a frame are laid end to end.
  [[nodiscard]] std::string trace() const;
  /// Returns the median time of each stage, in the order in which they come in a frame.
  [[nodiscard]] std::vector<StageTime> stages() const;

 private:
  struct Stage {
    std::string name;
    std::vector<double> samples{};
  };

  size_t frames_kept_;
  Stopwatch clock_;
  std::deque<Frame> frames_;
  std::vector<StageTime> open_;
  std::vector<Stage> stages_;
};

}  // namespace crowdsim::engine
