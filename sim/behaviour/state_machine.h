#pragma once
#include "sim/behaviour/attributes.h"
#include "sim/behaviour/state_list.h"
#include "sim/behaviour/targets.h"
#include "sim/core/arena.h"

namespace crowdsim {

/// This checks a scenario's behaviour and compiles it into the tables of a finite state machine, which every person
/// runs. It owns the arrays behind a StateMachineView, other than those of Targets.
class StateMachine {
 public:
  /// A switch turns an event on or off at one step.
  struct Switch {
    uint32_t step;
    uint32_t event;
    bool on;
  };

  /// Lists the states. Throws InputError for an unknown state, and for one that nobody can reach or leave.
  explicit StateMachine(const Scenario& scenario) : states_(scenario) {}
  /// Builds the tables. `crowds` has the sampler of each of the scenario's crowds. The goals that their members may get
  /// are added to `goals`, and noted in those samplers.
  void compile(const Scenario& scenario, const std::vector<AttributeSampler*>& crowds, GoalTable& goals);
  /// Gives the counters their service times, and marks the targets whose occupancy is read. It also weights each choice
  /// of the least busy target by the number of servers.
  void link(const Scenario& scenario, Targets& targets);

  /// Returns whether the scenario has any behaviour to run.
  [[nodiscard]] bool active() const { return !states_.all().empty(); }
  [[nodiscard]] const StateList& states() const { return states_; }
  [[nodiscard]] const std::vector<std::string>& event_names() const { return event_names_; }
  /// Returns the scheduled switches, ordered by step.
  [[nodiscard]] const std::vector<Switch>& switches() const { return switches_; }
  /// Returns for each state whether someone can be in it before their first tick.
  [[nodiscard]] const std::vector<bool>& initial() const { return initial_; }

  /// Returns for each state whether people come to it straight from a counter, or after waiting there.
  [[nodiscard]] std::vector<bool> states_after(uint32_t counter) const;
  /// Returns whether the sight of a hazard can change anyone's state.
  [[nodiscard]] bool watches_hazards() const;
  /// Returns whether the action of any state depends on the neighbours.
  [[nodiscard]] bool needs_percepts() const;
  /// Returns how many words of BehaviourState::met each person needs.
  [[nodiscard]] uint32_t met_words() const;
  /// Returns the farthest, in metres, that any state or transition looks for neighbours.
  [[nodiscard]] float longest_search() const;

  /// Makes the first record of someone who has just been drawn from `attributes`.
  [[nodiscard]] BehaviourRecord record_for(const AttributeSampler& attributes, const Body& body,
                                           const Mind& mind) const;
  /// Sends someone on their way to the target that they have, without a spot or a position in a queue. It returns their
  /// goal.
  uint16_t set_off_anew(BehaviourRecord& record, uint16_t crowd_goal) const;
  /// Returns whether the passing of time alone will bring this person a change.
  [[nodiscard]] bool awaits(const BehaviourRecord& record, uint32_t tick) const;

  /// Makes a view that holds the constant tables. The caller sets the arrays that change.
  [[nodiscard]] StateMachineView view(const Targets& targets, Arena& memory) const;

 private:
  [[nodiscard]] uint8_t class_of(const AttributeSampler& attributes, int32_t route_radius) const;
  void add_events(const Scenario& scenario);
  uint32_t add_duration(const Distribution& seconds);
  Slice add_choices(std::vector<WeightedChoice> choices, const std::string& where);
  Slice add_states(const std::vector<Option>& options, const std::string& where);
  Slice add_targets(const Scenario& scenario, uint32_t state, const std::vector<AttributeSampler*>& crowds,
                    GoalTable& goals);
  TransitionDef transition_def_for(const Scenario& scenario, const Transition& transition, const GoalTable& goals);

  StateList states_;
  /// People of one class share their goals. A class is an urgency and the radius of the routes.
  std::vector<std::pair<float, int32_t>> classes_;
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
