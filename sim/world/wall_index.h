#pragma once
#include "sim/world/region.h"

namespace crowdsim {

/// Owns the arrays behind a WallView.
class WallIndex {
 public:
  WallIndex(const std::vector<Segment>& edges, Point extent);

  template <class Place = InPlace>
  [[nodiscard]] WallView view(Place&& place = {}) const {
    return {tiles_.view(place), place(starts_), place(listed_), place(segments_), place(stretches_)};
  }

 private:
  Tiles<kWallTileBits> tiles_;
  std::vector<uint32_t> starts_;
  std::vector<uint32_t> listed_;
  std::vector<Segment> segments_;
  std::vector<Segment> stretches_;
};

}  // namespace crowdsim
