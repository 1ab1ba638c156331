#pragma once
#include "sim/backend/hazards.h"

namespace crowdsim {

/// The host's part of behaviour: it keeps the machines in a back end's memory, and runs the events and the hazards.
class BehaviourSystem {
 public:
  /// The world and the processor must outlive it.
  BehaviourSystem(const World& world, const SimState& state, Device& device);

  [[nodiscard]] bool active() const { return view_.state_count > 0; }
  /// Whether people think after the step that has just been prepared.
  [[nodiscard]] bool thinks() const { return thinks_; }
  [[nodiscard]] const StateMachineView& view() const { return view_; }
  [[nodiscard]] const Hazards& hazards() const { return hazards_; }

  /// `done` steps have been taken.
  void before_step(uint32_t done, const ShutDoors& shut);
  void set_event(uint32_t event, bool on);
  void set_records(uint32_t first_id, const std::vector<BehaviourRecord>& records);

  [[nodiscard]] std::vector<QueueState> queue_states() const;
  [[nodiscard]] BehaviourState save() const;

 private:
  const World& world_;
  Device& device_;
  Hazards hazards_;
  StateMachineView view_;
  size_t ids_;
  bool thinks_ = false;
};

}  // namespace crowdsim
