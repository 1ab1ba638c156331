#pragma once
#include "render/grid.h"

namespace crowdsim::engine {

/// Finds jams: clusters of grid cells in which people who want to walk can hardly move.
class JamDetector {
 public:
  struct Jam {
    Point at;
    float radius = 0;  ///< It is in metres.
    uint32_t people = 0;
    bool stalled = false;  ///< Nine in ten of them have not moved for ten seconds.
  };

  /// Updates the jams from the slow people in each cell, `seconds` of simulated time after the last sample.
  void sample(const render::Grid& grid, const std::vector<render::DensityPass::SlowPeople>& slow, float seconds);
  /// Returns the largest few jams, the largest first.
  [[nodiscard]] const std::vector<Jam>& jams() const { return jams_; }

 private:
  /// These hold, for each cell, how many seconds it has been jammed and how many it has stood still.
  std::vector<float> jammed_for_;
  std::vector<float> still_for_;
  std::vector<Jam> jams_;
};

}  // namespace crowdsim::engine
