// The crowd in a caller's units and by id. A back end fills both arrays with kNotANumber, and then puts everyone.
#pragma once
#include "crowdsim/scenario.h"
#include "sim/model/person.h"
#include "sim/plan/floor_atlas.h"

namespace crowdsim {

/// Each byte of a NaN.
inline constexpr int kNotANumber = 0xFF;

struct ExportView {
  Position* positions = nullptr;
  Vec* velocities = nullptr;
  size_t rows = 0;
  Position origin;
  FloorAtlas atlas;

  CROWDSIM_HOST_DEVICE void put(const Body& body, const Mind& mind) const {
    if (is_gone(body)) return;
    const Point p = atlas.folded(position_of(body));
    positions[mind.id] = {origin.x + p.x * double{kMetresPerUnit}, origin.y + p.y * double{kMetresPerUnit}};
    velocities[mind.id] = velocity_of(body);
  }
};

}  // namespace crowdsim
