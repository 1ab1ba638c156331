#pragma once
#include <deque>
#include <vector>

#include "crowdsim/simulation.h"
#include "sim/core/stopwatch.h"

namespace crowdsim::engine {

struct Spread {
  double mean = 0;
  double p50 = 0;
  double p99 = 0;
  double max = 0;
};

/// Percentiles are by nearest rank.
Spread spread_of(std::vector<double> samples);

/// The times of the latest frames, and of their stages, in ms.
class Profiler {
 public:
  explicit Profiler(size_t frames_kept) : frames_kept_(frames_kept) {}

  struct Frame {
    double end = 0;  ///< Since the first began.
    double ms = 0;   ///< Its work.
    std::vector<StageTime> stages{};
  };

  void add_stages(const std::vector<StageTime>& stages);
  /// With the stages that were added since the last.
  void add_frame(double ms);

  /// Oldest first.
  [[nodiscard]] const std::deque<Frame>& frames() const { return frames_; }
  [[nodiscard]] Spread spread() const;
  /// In Chrome's trace format, which Perfetto opens. The stages of a frame are laid end to end.
  [[nodiscard]] std::string trace() const;
  /// The median of each, in the order in which they come in a frame.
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
