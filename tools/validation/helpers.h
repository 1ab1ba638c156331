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

/// Returns an empty corridor that repeats along x.
Scenario periodic_corridor(double length, double width);
/// Lines people up at equal distances along the middle of a periodic corridor 0.5 m wide.
Scenario single_file(double length, int people);
/// Returns a building whose floors are named "0", "1" and so on. Its exit is on `exit_floor`.
Scenario building(const std::vector<std::string>& floors, double storey, const std::string& exit, int exit_floor);
/// Adds a stair from floor number `lower` to the next.
Stair& add_stair(Scenario& scenario, int lower, Position bottom, Position top, double width);
/// Fills a half circle at 3 per m2, as the participants stood before the wide bottlenecks. It begins 0.5 m from the
/// middle of the first line, on the side of lower y if `way` is -1 and of higher y if it is 1.
Crowd& add_half_circle(Scenario& scenario, uint64_t people, double way);
/// The participants of the Hermes runs of 2009 walked this fast when free.
inline constexpr Distribution kHermesSpeed = Distribution::normal(1.5, 0.18, 0.96, 2.04);

/// This urgency stands for participants who were told to get in first, but not to hurt each other.
inline constexpr double kKeen = 0.3;

/// Steps until everyone has arrived, the crowd stalls, or `seconds` have passed in all. `watch` is called after each
/// interval.
void run_until(Simulation& simulation, double seconds, const std::function<void()>& watch = {});
/// Returns the time at which the last person arrived, or NaN if someone is left.
double clear_time(const Simulation& simulation);
/// Returns the steady flow through the first line in people per second, or NaN if someone is left.
double door_flow(const Simulation& simulation);

/// Returns the mean speed along the desired direction between two whole seconds. Sidesteps do not count.
double forward_speed(Simulation& simulation, double from, double to);
/// Runs the simulation to its end. It returns 100 if the run locked and 0 if not, the steady flow over the first line,
/// and then each area's density and speed during that flow.
Numbers flow_and_areas(Simulation& simulation);
/// Returns the value below which this fraction of the values lies.
double percentile(Numbers values, double fraction);
double mean_of(const Numbers& values);
double distance(Position a, Position b);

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
/// Widens a check that the model is known to miss, and says so in its name.
void allow_known_error(Check& check);
/// Reports a figure that has no criterion.
Check noted(std::string name, double measured, std::string unit);

}  // namespace crowdsim::validation
