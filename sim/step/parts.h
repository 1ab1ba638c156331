// What stands behind a Simulation.
#pragma once
#include "sim/step/backend.h"
#include "sim/step/guide.h"
#include "sim/step/scenery.h"

namespace crowdsim {

struct Simulation::Parts {
  Parts(const Scenario& scenario, const Compute& wanted);

  /// The old back end goes only once the new one exists, so a failure loses nothing.
  void restart(const State& state, Readings readings, const Model& new_model, const Compute& new_compute);
  /// A restart from the present state, after `change`.
  void restart(const std::function<void(State&)>& change);

  Guide& guide();
  /// Finds paths for the first `most` who need one, and hands the errands to the back end.
  void plan(Errands errands, size_t most);
  /// Does what is due before the next step, and returns how many steps may be taken before it is called again.
  int attend();

  Model model;
  Compute compute;
  World world;
  std::unique_ptr<Backend> backend;
  std::optional<Guide> lazy_guide;
};

}  // namespace crowdsim
