#pragma once
#include "sim/geometry/walls.h"

namespace crowdsim {

/// A probe sweeps a disc along a line of `size` metres, from `start` towards east or north. It finds the intervals of
/// the line that are within `radius` of a wall or of a shut door's edge.
class Probe {
 public:
  Probe(const WallView& walls, Point start, bool north, float size, float radius);

  [[nodiscard]] bool wholly_free() const { return blocked_->empty(); }
  [[nodiscard]] bool partly_free() const;

  struct Interval {
    float low = INFINITY;
    float high = -INFINITY;
  };

 private:
  float size_;
  std::vector<Interval>* blocked_;  ///< It is valid until this thread makes another probe.
};

}  // namespace crowdsim
