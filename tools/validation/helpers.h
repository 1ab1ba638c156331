// What the cases share: building a set-up, running it, and stating a criterion.
#pragma once
#include "sim/core/wkt_writer.h"
#include "tools/validation/suite.h"

namespace crowdsim::validation {

/// The union of some WKT shapes.
std::string joined(const std::vector<std::string>& shapes);
/// Exits are named "1", "2" and so on.
Scenario plan_of(const std::string& walkable, const std::vector<std::string>& exits);
/// `exit` 0 means the quickest.
Crowd& add_crowd(Scenario& scenario, const std::string& area, uint64_t count, int exit = 0);
void add_line(Scenario& scenario, Position from, Position to);
void add_area(Scenario& scenario, const std::string& area);

/// Steps until everyone has arrived, the crowd stalls, or `seconds` have passed in all. `watch` is called after each
/// interval.
void run_until(Simulation& simulation, double seconds, const std::function<void()>& watch = {});
/// NaN if someone is left.
double clear_time(const Simulation& simulation);
/// Through the first line; NaN if someone is left.
double door_flow(const Simulation& simulation);

inline constexpr double kTimeLimit = 1200;
/// Runs it to the end.
Numbers time_to_clear(Simulation& simulation);
/// From the first line to the second, by person; NaN for those who did not reach the second.
Numbers times_between_lines(const Simulation& simulation);

/// Either bound may be infinite.
Check between(std::string name, double measured, double low, double high, std::string unit);
/// Within 20 % of what people did, and within 10 % on average over its group, if it has one.
Check close_to(std::string name, double measured, double reference, std::string unit, std::string group = "");
/// A figure with no criterion.
Check noted(std::string name, double measured, std::string unit, std::optional<double> reference = {});

}  // namespace crowdsim::validation
