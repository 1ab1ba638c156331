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
  Hazards(const World& world, const std::vector<DoorChange>& doors, uint32_t tick, Device& device);

  [[nodiscard]] bool any() const { return !fronts_.empty(); }
  [[nodiscard]] const HazardField& hazard_field() const { return hazard_field_; }
  [[nodiscard]] const std::deque<HazardFront>& fronts() const { return fronts_; }
  [[nodiscard]] const std::vector<DoorChange>& doors() const { return doors_; }

  void next_tick(const ShutDoors& shut);

  /// What they add to the cost of the floor at tick `to`, with the tiles in which that differs from tick `from`.
  [[nodiscard]] HazardCost hazard_cost(uint32_t from, uint32_t to) const;

 private:
  void spread(const ShutDoors& shut);
  void publish();

  const World& world_;
  Device& device_;
  std::deque<HazardFront> fronts_;
  std::vector<DoorChange> doors_;
  std::vector<DoorState> door_states_;
  std::vector<HazardView> views_;
  HazardField hazard_field_;
};

}  // namespace crowdsim
