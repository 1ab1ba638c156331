// These functions read the parts of a scenario file that describe behaviour. Each throws InputError for a mistake.
#pragma once
#include "sim/input/toml_table.h"

namespace crowdsim {

inline constexpr uint64_t kLargestCount = 1'000'000'000'000;

/// Reads a time or a list of times. A missing key gives none.
std::vector<double> read_times(const TomlValue& table, const std::string& key);

/// Reads the area and the timing of a [[source]].
void read_inflows(const TomlValue& table, Crowd& crowd, size_t& scheduled);

/// Reads the places, counters, gates, events, states, journeys, hazards and the alarm.
void read_behaviour(const TomlValue& root, Scenario& scenario, size_t& scheduled);

}  // namespace crowdsim
