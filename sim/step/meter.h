// Doors that limit flow. After the walk, a back end charges every person's move, and then refills every door.
#pragma once
#include "sim/core/atomic.h"
#include "sim/model/person.h"
#include "sim/plan/floor_atlas.h"
#include "sim/geometry/walls.h"

namespace crowdsim {

CROWDSIM_SHARED void charge_doors(const WallView& walls, Point from, Point to) {
  const WallList list = walls.near(from);
  uint32_t charged = kNone;
  for (uint32_t entry = list.begin; entry < list.end && walls.is_door(entry); ++entry) {
    Gate& gate = walls.gates[walls.door(entry)];
    if (gate.refill == 0 || walls.door(entry) == charged || crossing_of(walls.segment(entry), from, to) != -1) continue;
    charged = walls.door(entry);
    atomic_add(reinterpret_cast<uint64_t*>(&gate.credit), static_cast<uint64_t>(-Gate::kPerson));
  }
}

CROWDSIM_SHARED void charge_doors(const WallView& walls, const Sheets& sheets, const Body& before, const Body& after) {
  const Point from = position_of(before);
  const Point to = position_of(after);
  if (length(to - from) <= kWallReach) return charge_doors(walls, from, to);
  if (sheets.index(from) == sheets.index(to)) return;  // a seam
  charge_doors(walls, from, sheets.beside(to, from));
  charge_doors(walls, sheets.beside(from, to), to);
}

CROWDSIM_SHARED void refill(Gate& gate) {
  gate.credit = gate.refill == 0 ? Gate::kPerson : lesser(gate.credit + gate.refill, int64_t{Gate::kMostCredit});
}

}  // namespace crowdsim
