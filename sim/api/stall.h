#pragma once
#include "crowdsim/simulation.h"
#include "sim/backend/backend.h"

namespace crowdsim {

/// The watch tells a crowd that can no longer move from one that is slow. In a stall, for a whole minute nobody has
/// arrived or entered, no person, door, event, hazard or timer is still due, and nobody has come nearer to their goal
/// than before, or to a new spot.
struct StallWatch {
  static constexpr int kInterval = 30 * kStepsPerSecond;

  /// Call it whenever the step count is a multiple of kInterval. It reads the crowd only while nobody arrives.
  bool stalled(const World& world, Backend& backend, const Statistics& now);

  uint64_t events = 0;  ///< So many had spawned or arrived at the last call.
  int32_t quiet_intervals = 0;
  std::vector<float> least_way_left;        ///< This and the next are indexed by id.
  std::vector<std::vector<Point>> visited;  ///< Each has stood on these spots since the last event.

 private:
  bool anyone_gained(const World& world, const SimState& state);
};

/// Throws InputError if some people can never arrive.
void require_an_end(const World& world);

}  // namespace crowdsim
