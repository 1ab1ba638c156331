#pragma once
#include "sim/backend/hazards.h"

namespace crowdsim {

/// This is the host's part of behaviour. It keeps the state machines in a device's memory, switches the events and
/// spreads the hazards.
class BehaviourSystem {
 public:
  /// The world and the device must outlive it.
  BehaviourSystem(const World& world, const SimState& state, Device& device);

  [[nodiscard]] bool active() const { return view_.state_count > 0; }
  [[nodiscard]] const StateMachineView& view() const { return view_; }
  [[nodiscard]] const Hazards& hazards() const { return hazards_; }

  /// Switches the events that are scheduled for the start of step number `step`, and sets the coming tick.
  void begin_step(uint32_t step);
  /// Spreads the hazards by one tick if step number `step` ends a tick.
  void spread_hazards(uint32_t step, const ShutDoors& shut);
  void set_event(uint32_t event, bool on);
  void set_records(uint32_t first_id, const std::vector<BehaviourRecord>& records);

  [[nodiscard]] std::vector<QueueState> queue_states() const;
  [[nodiscard]] BehaviourState save() const;

 private:
  [[nodiscard]] size_t percept_count() const { return world_.machine.needs_percepts() ? ids_ : 0; }

  const World& world_;
  Device& device_;
  Hazards hazards_;
  StateMachineView view_;
  size_t ids_;
};

}  // namespace crowdsim
