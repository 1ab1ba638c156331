#pragma once
#include <deque>

#include "sim/nav/hazard_front.h"
#include "sim/world/world.h"

namespace crowdsim {

/// A world's hazards as they spread, with their copy in a back end's memory.
class Hazards {
 public:
  /// Goes through the ticks up to `tick` again, with the doors as `doors` has them. The world and the processor must
  /// outlive it.
  Hazards(const World& world, const std::vector<DoorRecord>& doors, uint32_t tick, Processor& processor);

  [[nodiscard]] bool any() const { return !fronts_.empty(); }
  [[nodiscard]] const Haze& haze() const { return haze_; }
  [[nodiscard]] const std::deque<Front>& fronts() const { return fronts_; }
  [[nodiscard]] const std::vector<DoorRecord>& doors() const { return doors_; }

  void next_tick(const DoorStates& shut);

  /// What they add to the cost of the floor at tick `to`, with the tiles in which that differs from tick `from`.
  [[nodiscard]] Surcharge surcharge(uint32_t from, uint32_t to) const;

 private:
  void spread(const DoorStates& shut);
  void publish();

  const World& world_;
  Processor& processor_;
  std::deque<Front> fronts_;
  std::vector<DoorRecord> doors_;
  std::vector<Gate> gates_;
  std::vector<HazardView> views_;
  Haze haze_;
};

}  // namespace crowdsim
