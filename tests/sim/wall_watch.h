#pragma once
#include <map>
#include <utility>

#include "sim/api/internal.h"
#include "sim/backend/backend.h"
#include "sim/world/world.h"

namespace crowdsim::test {

/// This counts the moves of anyone that cross a wall, by an exact test against every edge.
class WallWatch {
 public:
  explicit WallWatch(const Simulation& simulation) : simulation_(simulation) {}

  /// Returns how many crossed a wall since the last call.
  int crossings() {
    int count = 0;
    const Plan& plan = world_of(simulation_).plan;
    const SimState state = backend_of(simulation_).save_people();
    for (size_t i = 0; i < state.bodies.size(); ++i) {
      const Point now = position_of(state.bodies[i]);
      const Point before = std::exchange(last_.try_emplace(state.minds[i].id, now).first->second, now);
      if (plan.atlas().index(before) != plan.atlas().index(now)) continue;
      for (const Segment& wall : plan.edges()) count += crossing_of(wall, before, now) != 0 ? 1 : 0;
    }
    return count;
  }

 private:
  const Simulation& simulation_;
  std::map<uint32_t, Point> last_;
};

}  // namespace crowdsim::test
