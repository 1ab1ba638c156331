#pragma once
#include <string>
#include <vector>

#include "crowdsim/scenario.h"

namespace crowdsim {

/// A scenario's states, with its journeys and its alarm written out as more of them.
class StateList {
 public:
  /// Throws InputError for an unknown state, and for one that nobody can reach or leave.
  explicit StateList(const Scenario& scenario);

  /// Empty if the scenario has no behaviour.
  [[nodiscard]] const std::vector<Behaviour>& all() const { return all_; }
  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }
  /// Throws InputError for an unknown name.
  [[nodiscard]] uint32_t index_of(const Text& name) const;
  /// In which a crowd starts.
  [[nodiscard]] uint32_t first_of(const Crowd& crowd) const;
  /// Per state: whether someone who is in `state` can come to it.
  [[nodiscard]] std::vector<bool> reached_from(uint32_t state) const;
  /// How many of a state's transitions, from the first, are the alarm's.
  [[nodiscard]] size_t urgent(uint32_t state) const { return urgent_[state]; }
  /// One from which no exit can be reached, if there is any.
  [[nodiscard]] const Behaviour* endless() const { return endless_ ? &all_[*endless_] : nullptr; }

 private:
  uint32_t add(Behaviour state);
  /// For a state that the scenario does not name itself.
  [[nodiscard]] Text free_name(const std::string& wanted, const std::string& place) const;
  void add_journey(const Journey& journey, uint32_t first, const Scenario& scenario);
  void add_alarm(const Scenario& scenario);
  void check(const Scenario& scenario);

  std::vector<Behaviour> all_;
  std::vector<std::string> names_;
  std::vector<size_t> urgent_;
  uint32_t plain_ = 0;  ///< Of those who walk to their crowd's goal.
  std::optional<uint32_t> endless_;
};

}  // namespace crowdsim
