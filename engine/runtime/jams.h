#pragma once
#include "render/grid.h"

namespace crowdsim::engine {

/// Finds jams: clusters of grid cells in which people who want to walk can hardly move.
class JamWatch {
 public:
  struct Mark {
    Point at;
    float radius = 0;  ///< It is in metres.
    uint32_t people = 0;
    bool stalled = false;  ///< Nine in ten of them have not moved for ten seconds.
  };

  /// Updates the jams from the slow people in each cell, `seconds` of simulated time after the last sample.
  void sample(const render::Grid& grid, const std::vector<render::DensityPass::Held>& held, float seconds);
  /// Returns the largest few jams, the largest first.
  [[nodiscard]] const std::vector<Mark>& marks() const { return marks_; }

 private:
  /// These hold, for each cell, how many seconds it has been jammed and how many it has stood still.
  std::vector<float> jammed_for_;
  std::vector<float> still_for_;
  std::vector<Mark> marks_;
};

}  // namespace crowdsim::engine
