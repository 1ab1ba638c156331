#pragma once
#include <string>
#include <vector>

#include "crowdsim/scenario.h"

namespace crowdsim {

/// This lists the states of a scenario's state machine. Its journeys and its alarm are expanded into further states and
/// transitions.
class StateList {
 public:
  /// Throws InputError for an unknown state, and for one that nobody can reach or leave.
  explicit StateList(const Scenario& scenario);

  /// Returns the states. There are none if the scenario has no behaviour.
  [[nodiscard]] const std::vector<Behaviour>& all() const { return all_; }
  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }
  /// Returns the index of a state or journey. Throws InputError for an unknown name.
  [[nodiscard]] uint32_t index_of(const Text& name) const;
  /// Returns the state in which a crowd starts.
  [[nodiscard]] uint32_t first_of(const Crowd& crowd) const;
  /// Returns for each state whether it can be reached from `state`.
  [[nodiscard]] std::vector<bool> reached_from(uint32_t state) const;
  /// Returns how many of a state's transitions belong to the alarm. They come first.
  [[nodiscard]] size_t urgent(uint32_t state) const { return urgent_[state]; }
  /// Returns a state from which no exit can be reached, or null if there is none.
  [[nodiscard]] const Behaviour* endless() const { return endless_ ? &all_[*endless_] : nullptr; }

 private:
  uint32_t add(Behaviour state);
  /// Makes a unique name for a state that the scenario does not name itself.
  [[nodiscard]] Text free_name(const std::string& wanted, const std::string& where) const;
  void add_journey(const Journey& journey, uint32_t first, const Scenario& scenario);
  void add_alarm(const Scenario& scenario);
  void check(const Scenario& scenario);

  std::vector<Behaviour> all_;
  std::vector<std::string> names_;
  std::vector<size_t> urgent_;
  uint32_t default_state_ = 0;  ///< People who just walk to their crowd's goal are in this state.
  std::optional<uint32_t> endless_;
};

}  // namespace crowdsim
