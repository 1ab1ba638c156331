#pragma once
#include "crowdsim/simulation.h"

namespace crowdsim {

/// This says what to simulate, and on what.
struct Setup {
  std::string scenario;
  Overrides overrides;
  Compute compute;

  [[nodiscard]] Simulation load() const { return Simulation(load_scenario(scenario, overrides), compute); }
};

}  // namespace crowdsim
