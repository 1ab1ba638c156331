#include "sim/simulation.h"

#include <algorithm>

#include "sim/cpu/cpu_backend.h"
#include "sim/cuda/cuda_backend.h"
#include "sim/world/population.h"

namespace crowdsim {
namespace {

bool wants_gpu(const Compute& compute) {
  if (compute.device == Compute::Device::kCpu) return false;
  if (why_no_gpu().empty()) return true;
  if (compute.device == Compute::Device::kCuda) throw MachineError("the CUDA back end cannot be used: " + why_no_gpu());
  return false;
}

Position widened(Vec v) { return {v.x, v.y}; }

}  // namespace

struct Simulation::Parts {
  Model model;
  Compute compute;
  World world;
  std::unique_ptr<Backend> backend{};

  /// The old back end goes only once the new one exists, so a failure loses nothing.
  void restart(const State& state, Readings readings, const Model& new_model, const Compute& new_compute) {
    const Law law = make_law(new_model);
    readings = world.instruments.fitted(std::move(readings), state.arrivals.size());
    backend = wants_gpu(new_compute) ? make_cuda_backend(world, law, state, readings)
                                     : make_cpu_backend(world, law, state, std::move(readings), new_compute);
    model = new_model;
    compute = new_compute;
  }
};

Simulation::Simulation(const Scenario& scenario, const Compute& compute) {
  wants_gpu(compute);  // fails before the long work
  Model model = scenario.model;
  model.name.value = find_model(model.name).name;
  parts_.reset(new Parts{std::move(model), compute, World(scenario)});  // NOLINT(modernize-make-unique): an aggregate
  reset();
}

Simulation::Simulation(Simulation&&) noexcept = default;
Simulation& Simulation::operator=(Simulation&&) noexcept = default;
Simulation::~Simulation() = default;

void Simulation::step(int count) { parts_->backend->step(count); }
double Simulation::timed_step() { return parts_->backend->timed_step(); }
std::vector<StageTime> Simulation::profiled_step() { return parts_->backend->profiled_step(); }

Statistics Simulation::statistics() const {
  const Tally tally = backend().tally();
  Statistics result;
  result.step = tally.counters.step;
  result.exits.assign(tally.exit_counts.begin(), tally.exit_counts.end());
  for (const uint64_t count : result.exits) result.arrived += count;
  result.remaining = static_cast<uint64_t>(tally.totals.people);
  result.spawned = result.arrived + result.remaining;
  result.to_enter = world().entrants.size() - tally.counters.entered;
  result.deferred = tally.counters.deferred;
  const double per_person = kVelocityUnit / static_cast<double>(std::max<int64_t>(tally.totals.people, 1));
  result.mean_speed = static_cast<double>(tally.totals.speed) * per_person;
  result.mean_forward_speed = static_cast<double>(tally.totals.forward_speed) * per_person;
  return result;
}

std::vector<Person> Simulation::people() const {
  const State state = backend().save();
  std::vector<uint32_t> slots(state.arrivals.size(), kNone);
  for (uint32_t slot = 0; slot < state.minds.size(); ++slot) slots[state.minds[slot].id] = slot;
  std::vector<Person> people;
  people.reserve(state.bodies.size());
  for (const uint32_t slot : slots) {
    if (slot == kNone) continue;
    const Body& body = state.bodies[slot];
    const Mind& mind = state.minds[slot];
    people.push_back({mind.id + 1, world().plan.to_user(position_of(body)), widened(velocity_of(body)),
                      widened(heading_of(body)), radius_of(body), mind.speed * double{kVelocityUnit}});
  }
  return people;
}

uint64_t Simulation::state_hash() const { return backend().save().hash(); }

const Model& Simulation::model() const { return parts_->model; }

void Simulation::set_parameter(const std::string& name, double value) {
  Model changed = model();
  changed.parameters[name] = value;
  const Law law = make_law(changed);
  if (range_of(law) != range_of(make_law(model())))
    return parts_->restart(backend().save(), backend().readings(), changed, parts_->compute);
  backend().set_law(law);
  parts_->model = std::move(changed);
}

uint64_t Simulation::set_population(uint64_t count) {
  State state = backend().save();
  resize_population(world(), state, count);
  parts_->restart(state, backend().readings(), model(), parts_->compute);
  return state.bodies.size();
}

void Simulation::set_compute(const Compute& compute) {
  parts_->restart(backend().save(), backend().readings(), model(), compute);
}
void Simulation::reset() { parts_->restart(world().start, {}, model(), parts_->compute); }

const World& Simulation::world() const { return parts_->world; }
Backend& Simulation::backend() const { return *parts_->backend; }

}  // namespace crowdsim
