// What the project's own code reads of a Simulation beyond its public calls. None of it is stable.
#pragma once
#include <functional>

#include "crowdsim/simulation.h"
#include "sim/backend/backend.h"

namespace crowdsim {

const World& world_of(const Simulation& simulation);
Backend& backend_of(const Simulation& simulation);
void restore(Simulation& simulation, const Snapshot& snapshot);

/// Takes one step, waits for it and returns its duration in ms.
double timed_step(Simulation& simulation);
/// Takes one step with a timer round each stage, which makes it a little slower.
std::vector<StageTime> profiled_step(Simulation& simulation);

using BackendMaker =
    std::function<std::unique_ptr<Backend>(const World&, const MovementModel&, const SimState&, const MeasureSums&)>;
/// `compute` then applies only to the first routes and to paths.
Simulation simulation_on(BackendMaker make_backend, const Scenario& scenario, const Compute& compute);

}  // namespace crowdsim
