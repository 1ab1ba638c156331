#pragma once
#include "sim/geometry/region.h"

namespace crowdsim {

/// Owns the arrays behind a WallView.
class WallIndex {
 public:
  /// `edges` are those of `floor`, or what stands in for them.
  WallIndex(const Region& floor, const std::vector<Segment>& edges, Point extent,
            const std::vector<Region>& doors = {});

  /// `gates` has one for each door, and is null if there are none.
  template <class Place = InPlace>
  [[nodiscard]] WallView view(Gate* gates = nullptr, Place&& place = {}) const {
    return {tiles_.view(place), place(starts_), place(listed_), place(segments_), place(stretches_),
            place(juts_),       fixed_,         place(owners_), place(doors_),    gates};
  }

 private:
  void add_door(const Region& door);

  Tiles<kWallTileBits> tiles_;
  std::vector<uint32_t> starts_;
  std::vector<uint32_t> listed_;
  std::vector<Segment> segments_;
  std::vector<Segment> stretches_;
  std::vector<uint8_t> juts_;
  uint32_t fixed_ = 0;
  std::vector<uint32_t> owners_;
  std::vector<Outline> doors_;
};

}  // namespace crowdsim
