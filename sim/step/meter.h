// A door limits flow with a token bucket. After the walk, a back end charges the doors for every person's move, and
// then refills every door.
#pragma once
#include "sim/core/atomic.h"
#include "sim/geometry/walls.h"
#include "sim/model/person.h"
#include "sim/plan/floor_atlas.h"

namespace crowdsim {

CROWDSIM_HOST_DEVICE void charge_doors(const WallView& walls, Point from, Point to) {
  const WallList list = walls.near(from);
  uint32_t charged = kNone;
  for (uint32_t entry = list.begin; entry < list.end && walls.is_door(entry); ++entry) {
    DoorState& door = walls.door_states[walls.door(entry)];
    if (door.refill == 0 || walls.door(entry) == charged || crossing_of(walls.segment(entry), from, to) != -1) continue;
    charged = walls.door(entry);
    atomic_add(reinterpret_cast<uint64_t*>(&door.credit), static_cast<uint64_t>(-DoorState::kPerson));
  }
}

CROWDSIM_HOST_DEVICE void charge_doors(const WallView& walls, const FloorAtlas& atlas, const Body& before,
                                       const Body& after) {
  if (is_gone(before) || is_vacant(after)) return;
  const Point from = position_of(before);
  const Point to = position_of(after);
  if (length(to - from) <= kWallReach) return charge_doors(walls, from, to);
  if (atlas.index(from) == atlas.index(to)) return;  // The move crossed a periodic boundary.
  charge_doors(walls, from, atlas.beside(to, from));
  charge_doors(walls, atlas.beside(from, to), to);
}

CROWDSIM_HOST_DEVICE void refill(DoorState& door) {
  door.credit =
      door.refill == 0 ? DoorState::kPerson : minimum(door.credit + door.refill, int64_t{DoorState::kMostCredit});
}

}  // namespace crowdsim
