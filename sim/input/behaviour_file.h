// The parts of a scenario file that describe behaviour. Each reader throws InputError.
#pragma once
#include "sim/input/toml_table.h"

namespace crowdsim {

inline constexpr uint64_t kLargestCount = 1'000'000'000'000;

/// A time or a list of them; none if the key is missing.
std::vector<double> read_times(const TomlValue& table, const std::string& key);

/// The area and the timing of a [[source]].
void read_inflows(const TomlValue& table, Crowd& crowd, size_t& scheduled);

/// Places, counters, gates, events, states, journeys, hazards and the alarm.
void read_behaviour(const TomlValue& root, Scenario& scenario, size_t& scheduled);

}  // namespace crowdsim
