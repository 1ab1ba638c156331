#include "sim/simulation.h"

#include <fmt/format.h>

#include <algorithm>

#include "sim/core/stopwatch.h"
#include "sim/core/text.h"
#include "sim/step/devices.h"
#include "sim/step/parts.h"
#include "sim/world/population.h"

namespace crowdsim {
namespace {

/// People on errands get new paths this often, and this many at a time.
constexpr int kStepsBetweenPlans = 30;
constexpr size_t kPathsPerPlan = 256;

Position widened(Vec v) { return {v.x, v.y}; }

/// Gives the scenario's people their first paths. Throws InputError for one who has none with every door open.
void plan_first_errands(World& world, Guide& guide) {
  Errands& errands = world.start.errands;
  DoorStates shut(world.doors.gates.size());
  Errands open = errands;
  guide.replan(open, shut, SIZE_MAX);
  const auto stuck = std::ranges::find(open.by_id, Errand::kNoPath, &Errand::status);
  if (stuck != open.by_id.end()) {
    throw InputError(world.name,
                     fmt::format("{} cannot reach their goal, for example person {} from {} to {}",
                                 count_of_people(std::ranges::count(open.by_id, Errand::kNoPath, &Errand::status)),
                                 stuck - open.by_id.begin() + 1, world.plan.describe(stuck->from),
                                 world.plan.describe(stuck->destination)));
  }
  for (size_t door = 0; door < shut.size(); ++door) shut[door] = world.doors.gates[door].shut != 0;
  if (shut == open.planned_for) {
    errands = std::move(open);
  } else {
    guide.replan(errands, shut, SIZE_MAX);
  }
}

std::vector<Service> services_of(const Targets& targets, const std::vector<Desk>& desks) {
  const auto mean = [](uint64_t ticks, uint32_t people) {
    return static_cast<double>(ticks) / kTicksPerSecond / std::max(people, 1U);
  };
  std::vector<Service> services;
  for (size_t i = 0; i < targets.all.size(); ++i) {
    if (targets.all[i].kind != Target::kCounter) continue;
    const Desk desk = desks.empty() ? Desk{} : desks[i];
    services.push_back(
        {desk.served, desk.length, desk.longest, mean(desk.waited, desk.called), mean(desk.worked, desk.served)});
  }
  return services;
}

}  // namespace

Simulation::Parts::Parts(const Scenario& scenario, const Compute& wanted)
    : model{{find_model(scenario.model.name).name, scenario.model.name.place}, scenario.model.parameters},
      compute(wanted),
      world(scenario, *make_processor(wanted)) {
  if (!world.start.errands.by_id.empty()) plan_first_errands(world, guide());
}

void Simulation::Parts::restart(const State& state, Readings readings, const Model& new_model,
                                const Compute& new_compute) {
  const Law law = make_law(new_model);
  readings = world.instruments.fitted(std::move(readings), state.arrivals.size());
  backend = wants_gpu(new_compute) ? make_cuda_backend(world, law, state, readings)
                                   : make_cpu_backend(world, law, state, std::move(readings), new_compute);
  model = new_model;
  compute = new_compute;
}

void Simulation::Parts::restart(const std::function<void(State&)>& change) {
  State state = backend->save();
  change(state);
  restart(state, backend->readings(), model, compute);
}

Guide& Simulation::Parts::guide() {
  return lazy_guide ? *lazy_guide : lazy_guide.emplace(world, [this] { return make_processor(compute); });
}

void Simulation::Parts::plan(Errands errands, size_t most) {
  guide().replan(errands, backend->scenery().shut(), most);
  if (!backend->scenery().set_errands(errands)) restart([&](State& state) { state.errands = std::move(errands); });
}

int Simulation::Parts::attend() {
  const Scenery& scenery = backend->scenery();
  if (!scenery.has_errands()) return INT32_MAX;
  const auto since = static_cast<int>(scenery.step() % kStepsBetweenPlans);
  if (since == 0 && scenery.paths_wanted()) plan(scenery.errands(), kPathsPerPlan);
  return kStepsBetweenPlans - since;
}

Simulation::Simulation(const Scenario& scenario, const Compute& compute)
    : parts_(std::make_unique<Parts>(scenario, compute)) {
  reset();
}

Simulation::Simulation(Simulation&&) noexcept = default;
Simulation& Simulation::operator=(Simulation&&) noexcept = default;
Simulation::~Simulation() = default;

void Simulation::step(int count) {
  while (count > 0) {
    const int now = std::min(count, parts_->attend());
    backend().step(now);
    count -= now;
  }
}

double Simulation::timed_step() {
  const Stopwatch watch;
  parts_->attend();
  const double planning = backend().scenery().has_errands() ? watch.ms() : 0;
  return planning + backend().timed_step();
}

std::vector<StageTime> Simulation::profiled_step() {
  parts_->attend();
  return backend().profiled_step();
}

Statistics Simulation::statistics() const {
  const Tally tally = backend().tally();
  Statistics result;
  result.step = tally.counters.step;
  result.exits.assign(tally.exit_counts.begin(), tally.exit_counts.end());
  for (const uint64_t count : result.exits) result.arrived += count;
  result.exits.pop_back();
  result.no_route = static_cast<uint64_t>(tally.totals.no_route);
  result.remaining = static_cast<uint64_t>(tally.totals.people);
  result.spawned = result.arrived + result.remaining;
  result.to_enter = world().entrants.size() - tally.counters.entered;
  result.deferred = tally.counters.deferred;
  const double per_person = kVelocityUnit / static_cast<double>(std::max<int64_t>(tally.totals.people, 1));
  result.states.assign(tally.states.begin(), tally.states.end());
  if (world().targets.customers > 0)
    result.counters = services_of(world().targets, backend().scenery().director().desks());
  result.mean_speed = static_cast<double>(tally.totals.speed) * per_person;
  result.mean_forward_speed = static_cast<double>(tally.totals.forward_speed) * per_person;
  return result;
}

std::vector<Person> Simulation::people() const {
  const State state = backend().save_people();
  std::vector<Person> people;
  people.reserve(state.bodies.size());
  for (const uint32_t slot : state.slots_by_id()) {
    if (slot == kNone) continue;
    const Body& body = state.bodies[slot];
    const Mind& mind = state.minds[slot];
    people.push_back({mind.id + 1, world().plan.to_user(position_of(body)), widened(velocity_of(body)),
                      widened(heading_of(body)), radius_of(body), mind.speed * double{kVelocityUnit},
                      world().plan.floor_at(position_of(body)), world().goals.keys()[mind.goal].state});
  }
  return people;
}

const std::vector<std::string>& Simulation::state_names() const { return world().script.states().names(); }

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
  parts_->restart([&](State& state) { resize_population(world(), state, count); });
  return statistics().remaining;
}

void Simulation::set_compute(const Compute& compute) {
  parts_->restart(backend().save(), backend().readings(), model(), compute);
  parts_->lazy_guide.reset();
}

void Simulation::restore(const Snapshot& snapshot) {
  parts_->restart(snapshot.state, snapshot.readings, snapshot.model, parts_->compute);
}

void Simulation::reset() { parts_->restart(world().start, {}, model(), parts_->compute); }

void Simulation::set_door(const std::string& name, bool open) {
  parts_->backend->scenery().set_door(world().doors.index_of(name), !open);
}

void Simulation::set_event(const std::string& name, bool on) {
  parts_->backend->scenery().director().set_event(index_in(world().script.event_names(), {name}, "event"), on);
}

void Simulation::limit_flow(const std::string& door, double max_flow) {
  const uint32_t index = world().doors.index_of(door);
  const int64_t refill = refill_for(max_flow);
  if (!backend().scenery().set_refill(index, refill))
    parts_->restart([&](State& state) { state.gates[index].refill = refill; });
}

void Simulation::add_obstacle(const std::string& name, const std::string& wkt, const std::string& floor) {
  World& changing = parts_->world;
  if (name.empty()) throw InputError("an obstacle needs a name");
  Doors doors = changing.doors;
  doors.add({.name = {name}, .area = {wkt.empty() ? "POLYGON EMPTY" : wkt}, .floor = {floor}}, changing.plan);
  std::optional<WallIndex> walls = changing.walls_with(doors);
  const auto exchange = [&] {
    std::swap(changing.doors, doors);
    std::swap(changing.own_walls, walls);
    changing.start.gates = changing.doors.gates;
  };
  parts_->lazy_guide.reset();
  exchange();
  try {
    parts_->restart([](State& state) { state.gates.push_back({.shut = 1}); });
  } catch (...) {
    exchange();
    throw;
  }
}

const World& Simulation::world() const { return parts_->world; }
Backend& Simulation::backend() const { return *parts_->backend; }

}  // namespace crowdsim
