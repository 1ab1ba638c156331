// These checks keep the goals that a scenario states or implies from giving a result that its author did not mean.
#pragma once
#include "crowdsim/scenario.h"

namespace crowdsim {

/// Returns the exits for which a crowd heads. A source that names none does not turn back into the exit by which it
/// enters. This adds a warning for that, and for people who start in an exit of their goal.
std::vector<Text> goals_of(const Crowd& crowd, const std::string& label, const Scenario& scenario,
                           std::vector<std::string>& warnings);

/// Adds a warning if the alarm replaces the goal that a crowd states.
void warn_if_alarm_overrides(const Crowd& crowd, const std::string& label, const Scenario& scenario,
                             std::vector<std::string>& warnings);

}  // namespace crowdsim
