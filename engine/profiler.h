#pragma once
#include <vector>

#include "sim/simulation.h"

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

  void add_frame(double ms) { keep(frames_, ms); }
  void add_stages(const std::vector<StageTime>& stages);

  /// Oldest first.
  [[nodiscard]] const std::vector<double>& frames() const { return frames_; }
  [[nodiscard]] size_t frames_kept() const { return frames_kept_; }
  /// The median of each, in the order in which they were first added.
  [[nodiscard]] std::vector<StageTime> stages() const;

 private:
  struct Stage {
    std::string name;
    std::vector<double> samples{};
  };
  void keep(std::vector<double>& samples, double ms) const;

  size_t frames_kept_;
  std::vector<double> frames_;
  std::vector<Stage> stages_;
};

}  // namespace crowdsim::engine
