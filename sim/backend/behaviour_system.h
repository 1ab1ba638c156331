#pragma once
#include "sim/backend/hazards.h"

namespace crowdsim {

/// The host's part of behaviour: it keeps the machines in a back end's memory, and runs the events and the hazards.
class Director {
 public:
  /// The world and the processor must outlive it.
  Director(const World& world, const State& state, Processor& processor);

  [[nodiscard]] bool active() const { return view_.state_count > 0; }
  /// Whether people think after the step that has just been prepared.
  [[nodiscard]] bool thinks() const { return thinks_; }
  [[nodiscard]] const ScriptView& view() const { return view_; }
  [[nodiscard]] const Hazards& hazards() const { return hazards_; }

  /// `done` steps have been taken.
  void before_step(uint32_t done, const DoorStates& shut);
  void set_event(uint32_t event, bool on);
  void set_conducts(uint32_t first_id, const std::vector<Conduct>& conducts);

  [[nodiscard]] std::vector<Desk> desks() const;
  [[nodiscard]] BehaviourState save() const;

 private:
  const World& world_;
  Processor& processor_;
  Hazards hazards_;
  ScriptView view_;
  size_t ids_;
  bool thinks_ = false;
};

}  // namespace crowdsim
