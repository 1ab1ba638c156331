// The cases use these functions to build a set-up, run it and state a criterion.
#pragma once
#include "sim/core/wkt_writer.h"
#include "tools/validation/suite.h"

namespace crowdsim::validation {

/// Returns the union of some WKT shapes.
std::string joined(const std::vector<std::string>& shapes);
/// Returns a plan with nobody in it. Its exits are named "1", "2" and so on.
Scenario plan_of(const std::string& walkable, const std::vector<std::string>& exits);
/// Adds a crowd that heads for the exit of that number, or for the quickest if `exit` is 0.
Crowd& add_crowd(Scenario& scenario, const std::string& area, uint64_t count, int exit = 0);
void add_line(Scenario& scenario, Position from, Position to);
void add_area(Scenario& scenario, const std::string& area);

/// Steps until everyone has arrived, the crowd stalls, or `seconds` have passed in all. `watch` is called after each
/// interval.
void run_until(Simulation& simulation, double seconds, const std::function<void()>& watch = {});
/// Returns the time at which the last person arrived, or NaN if someone is left.
double clear_time(const Simulation& simulation);
/// Returns the steady flow through the first line in people per second, or NaN if someone is left.
double door_flow(const Simulation& simulation);

inline constexpr double kTimeLimit = 1200;
/// Runs the simulation to its end, for at most kTimeLimit seconds, and returns its clear_time().
Numbers time_to_clear(Simulation& simulation);
/// Returns each person's time from the first line to the second. It is NaN for those who did not reach the second.
Numbers times_between_lines(const Simulation& simulation);

/// The check passes from `low` to `high`, either of which may be infinite. NaN fails.
Check between(std::string name, double measured, double low, double high, std::string unit);

/// A figure may differ from a measurement by this fraction, which is twice what laboratories differ by.
inline constexpr double kTolerance = 0.2;
/// The check passes within kTolerance of what people did. Its group, if it has one, must be within 10 % on average.
Check close_to(std::string name, double measured, double reference, std::string unit, std::string group = "");
/// Reports a figure that has no criterion.
Check noted(std::string name, double measured, std::string unit);

}  // namespace crowdsim::validation
