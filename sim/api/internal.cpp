#include "sim/api/internal.h"

#include "sim/api/impl.h"

namespace crowdsim {

const World& world_of(const Simulation& simulation) { return Parts::of(simulation).world; }
Backend& backend_of(const Simulation& simulation) { return *Parts::of(simulation).backend; }

void restore(Simulation& simulation, const Snapshot& snapshot) {
  Parts& parts = Parts::of(simulation);
  parts.restart(snapshot.state, snapshot.readings, snapshot.model, parts.compute);
}

double timed_step(Simulation& simulation) {
  Parts& parts = Parts::of(simulation);
  const Stopwatch watch;
  parts.attend();
  const double planning = parts.backend->scenery().has_errands() ? watch.ms() : 0;
  return planning + parts.backend->timed_step();
}

std::vector<StageTime> profiled_step(Simulation& simulation) {
  Parts::of(simulation).attend();
  return backend_of(simulation).profiled_step();
}

Simulation simulation_on(BackendMaker make_backend, const Scenario& scenario, const Compute& compute) {
  return Parts::wrapped(std::make_unique<Parts>(scenario, compute, std::move(make_backend)));
}

}  // namespace crowdsim
