#pragma once
#include "sim/geometry/region.h"

namespace crowdsim {

/// This spatial index lists the nearby wall segments for each cell of a uniform grid. It owns the arrays behind a
/// WallView.
class WallIndex {
 public:
  /// `edges` become the walls. They are the edges of `floor`, or a variant of them that is open at floor links or at a
  /// periodic boundary.
  WallIndex(const Region& floor, const std::vector<Segment>& edges, Point extent,
            const std::vector<Region>& doors = {});

  /// `door_states` has one element for each door, and is null if there are no doors.
  template <class Memory = InPlace>
  [[nodiscard]] WallView view(DoorState* door_states = nullptr, Memory&& memory = {}) const {
    return {tiles_.view(memory),   memory(starts_),     memory(listed_),        memory(segments_), memory(stretches_),
            memory(corner_flags_), first_door_segment_, memory(segment_doors_), memory(doors_),    door_states};
  }

 private:
  void add_door(const Region& door);

  Tiles<kWallTileBits> tiles_;
  std::vector<uint32_t> starts_;
  std::vector<uint32_t> listed_;
  std::vector<Segment> segments_;
  std::vector<Segment> stretches_;
  std::vector<uint8_t> corner_flags_;
  uint32_t first_door_segment_ = 0;
  std::vector<uint32_t> segment_doors_;
  std::vector<Outline> doors_;
};

}  // namespace crowdsim
