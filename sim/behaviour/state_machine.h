#pragma once
#include "sim/behaviour/attributes.h"
#include "sim/behaviour/state_list.h"
#include "sim/behaviour/targets.h"
#include "sim/core/arena.h"

namespace crowdsim {

/// A scenario's behaviour, checked and put in tables. Owns the arrays behind a StateMachineView, other than the
/// targets'.
class StateMachine {
 public:
  struct Switch {
    uint32_t step;
    uint32_t event;
    bool on;
  };

  /// Throws InputError.
  explicit StateMachine(const Scenario& scenario) : states_(scenario) {}
  /// `crowds` has the traits of each of the scenario's. Adds the goals that they may get to `goals`, and to theirs.
  void compile(const Scenario& scenario, const std::vector<AttributeSampler*>& crowds, GoalTable& goals);
  /// Adds what `targets` need of the tables, and takes what the states need of them.
  void link(const Scenario& scenario, Targets& targets);

  /// Whether anyone thinks.
  [[nodiscard]] bool active() const { return !states_.all().empty(); }
  [[nodiscard]] const StateList& states() const { return states_; }
  [[nodiscard]] const std::vector<std::string>& event_names() const { return event_names_; }
  /// By step.
  [[nodiscard]] const std::vector<Switch>& switches() const { return switches_; }
  /// Per state: whether someone can be in it without having thought yet.
  [[nodiscard]] const std::vector<bool>& initial() const { return initial_; }

  /// For someone who has just been drawn from `attributes`.
  [[nodiscard]] BehaviourRecord record_for(const AttributeSampler& attributes, const Body& body,
                                           const Mind& mind) const;
  /// Whether time alone will bring a change.
  [[nodiscard]] bool awaits(const BehaviourRecord& record, uint32_t tick) const;

  /// With the tables that never change.
  [[nodiscard]] StateMachineView view(const Targets& targets, Arena& place) const;

 private:
  void add_events(const Scenario& scenario);
  uint32_t add_duration(const Distribution& seconds);
  Slice add_choices(std::vector<WeightedChoice> choices, const std::string& place);
  Slice add_states(const std::vector<Option>& options, const std::string& place);
  Slice add_targets(const Scenario& scenario, uint32_t state, const std::vector<AttributeSampler*>& crowds,
                    GoalTable& goals);
  TransitionDef transition_def_for(const Scenario& scenario, const Transition& transition, const GoalTable& goals);

  StateList states_;
  std::vector<int32_t> radii_;  ///< By class.
  std::vector<StateDef> state_defs_;
  std::vector<TransitionDef> transitions_;
  std::vector<WeightedChoice> choices_;
  std::vector<uint16_t> goals_;
  std::vector<float> durations_;
  std::vector<bool> initial_;
  std::vector<std::string> event_names_;
  std::vector<Switch> switches_;
};

}  // namespace crowdsim
