// This generator makes a scenario from a seed. It mixes every feature of behaviour on a random plan of rooms, and makes
// sure that everyone can leave in the end.
#pragma once
#include <string>
#include <vector>

namespace crowdsim::test {

struct GeneratedScenario {
  std::string toml;
  std::vector<double> services;  ///< These are the constant service times of its counters, and then of its gates.
};

GeneratedScenario generated_scenario(uint64_t seed);

}  // namespace crowdsim::test
