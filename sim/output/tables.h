// A run's measurements as CSV files.
#pragma once
#include <array>
#include <filesystem>

#include "sim/api/results.h"

namespace crowdsim {

inline constexpr std::array kTableFiles{"remaining.csv", "travel_times.csv", "crossings.csv", "flows.csv",
                                        "areas.csv",     "map.csv",          "states.csv"};

/// Writes those that the scenario has instruments for, each whole or not at all. Throws MachineError.
void write_tables(const std::filesystem::path& folder, const Simulation& simulation, const Timeline& timeline);

}  // namespace crowdsim
