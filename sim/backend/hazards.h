#pragma once
#include <deque>

#include "sim/nav/hazard_front.h"
#include "sim/world/world.h"

namespace crowdsim {

/// This class spreads a world's hazards on the host, and keeps a copy of them in a device's memory.
class Hazards {
 public:
  /// Replays the ticks up to `tick`, with the door changes that `doors` records. The world and the device must outlive
  /// it.
  Hazards(const World& world, const std::vector<DoorChange>& doors, uint32_t tick, Device& device);

  [[nodiscard]] bool any() const { return !fronts_.empty(); }
  [[nodiscard]] bool any_spreading() const;
  [[nodiscard]] const HazardField& hazard_field() const { return hazard_field_; }
  [[nodiscard]] const std::deque<HazardFront>& fronts() const { return fronts_; }
  [[nodiscard]] const std::vector<DoorChange>& doors() const { return doors_; }

  void next_tick(const ShutDoors& shut);

  /// Returns the hazard cost at tick `to`, with the tiles in which it differs from that at tick `from`.
  [[nodiscard]] HazardCost hazard_cost(uint32_t from, uint32_t to) const;

 private:
  void spread(const ShutDoors& shut);
  void publish();

  const World& world_;
  Device& device_;
  std::deque<HazardFront> fronts_;
  std::deque<HazardFront> margins_;  ///< Each runs ahead of its hazard, and only routes heed it.
  std::vector<DoorChange> doors_;
  std::vector<DoorState> door_states_;
  std::vector<HazardView> views_;
  HazardField hazard_field_;
};

}  // namespace crowdsim
