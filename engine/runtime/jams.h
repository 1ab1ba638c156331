#pragma once
#include "render/grid.h"

namespace crowdsim::engine {

/// Finds where people who want to walk hardly can.
class JamWatch {
 public:
  struct Mark {
    Point at;
    float radius = 0;  ///< m
    uint32_t people = 0;
    bool stalled = false;  ///< They have not moved for ten seconds.
  };

  /// `seconds` after the last sample.
  void sample(const render::Grid& grid, const std::vector<render::DensityPass::Held>& held, float seconds);
  /// The largest few.
  [[nodiscard]] const std::vector<Mark>& marks() const { return marks_; }

 private:
  std::vector<float> jammed_for_;  ///< Seconds, per cell.
  std::vector<float> still_for_;
  std::vector<Mark> marks_;
};

}  // namespace crowdsim::engine
