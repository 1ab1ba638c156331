#include "sim/api/internal.h"

#include "sim/api/impl.h"

namespace crowdsim {

const World& world_of(const Simulation& simulation) { return Impl::of(simulation).world; }
Backend& backend_of(const Simulation& simulation) { return *Impl::of(simulation).backend; }

void restore(Simulation& simulation, const Snapshot& snapshot) {
  Impl& impl = Impl::of(simulation);
  impl.rebuild_backend(snapshot.state, snapshot.measure_sums, snapshot.model, impl.compute);
}

double timed_step(Simulation& simulation) {
  Impl& impl = Impl::of(simulation);
  const Stopwatch watch;
  impl.replan_if_due();
  const double planning = impl.backend->systems().has_followers() ? watch.ms() : 0;
  return planning + impl.backend->timed_step();
}

std::vector<StageTime> profiled_step(Simulation& simulation) {
  Impl::of(simulation).replan_if_due();
  return backend_of(simulation).profiled_step();
}

Simulation simulation_on(BackendMaker make_backend, const Scenario& scenario, const Compute& compute) {
  return Impl::wrapped(std::make_unique<Impl>(scenario, compute, std::move(make_backend)));
}

}  // namespace crowdsim
