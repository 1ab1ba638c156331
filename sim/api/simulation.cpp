#include "crowdsim/simulation.h"

#include <fmt/format.h>

#include <algorithm>

#include "sim/api/impl.h"
#include "sim/core/text.h"
#include "sim/api/results.h"
#include "sim/api/stall.h"

namespace crowdsim {
namespace {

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

Door obstacle(const Parts& parts, const std::string& name, const std::string& wkt, uint32_t floor) {
  return {.name = {name},
          .area = {wkt.empty() ? "POLYGON EMPTY" : wkt},
          .floor = {parts.world.plan.levels()[parts.checked_floor(floor)].name}};
}

}  // namespace

Simulation::Simulation(const Scenario& scenario, const Compute& compute)
    : parts_(std::make_unique<Parts>(scenario, compute)) {}

Simulation::Simulation(std::unique_ptr<Parts> parts) : parts_(std::move(parts)) {}
Simulation::Simulation(Simulation&&) noexcept = default;
Simulation& Simulation::operator=(Simulation&&) noexcept = default;
Simulation::~Simulation() = default;

void Simulation::step(int count) {
  if (count < 0) throw InputError(fmt::format("the number of steps must be 0 or more, not {}", count));
  parts_->follow_caller();
  while (count > 0) {
    const int now = std::min(count, parts_->attend());
    parts_->backend->step(now);
    count -= now;
  }
  parts_->publish();
}

Ending Simulation::run(std::optional<double> until, const std::function<int(const Statistics&)>& watch) {
  if (until && (std::isnan(*until) || *until < 0)) throw InputError(fmt::format("a run cannot end at {} s", *until));
  if (!until) require_an_end(parts_->world);
  const uint64_t last = std::min<uint64_t>(first_step_from(until.value_or(HUGE_VAL)), UINT32_MAX);
  StallWatch stall;
  for (;;) {
    const Statistics now = statistics();
    const int steps = watch ? watch(now) : kStepsPerSecond;
    if (now.finished()) return Ending::kFinished;
    if (now.step >= last) return Ending::kUntil;
    if (steps <= 0) return Ending::kStopped;
    const uint64_t since = now.step % StallWatch::kInterval;
    if (since == 0 && stall.stalled(*this, now)) return Ending::kStalled;
    step(static_cast<int>(std::min({static_cast<uint64_t>(steps), StallWatch::kInterval - since, last - now.step})));
  }
}

void Simulation::set_stream(void* stream) {
  parts_->follow_caller();
  parts_->stream = stream;
  parts_->backend->run_before(stream);
}

Statistics Simulation::statistics() const {
  const Tally tally = parts_->backend->tally();
  Statistics result;
  result.step = tally.counters.step;
  result.exits.assign(tally.exit_counts.begin(), tally.exit_counts.end());
  for (const uint64_t count : result.exits) result.arrived += count;
  result.exits.pop_back();
  result.no_route = static_cast<uint64_t>(tally.totals.no_route);
  result.remaining = static_cast<uint64_t>(tally.totals.people);
  result.spawned = result.arrived + result.remaining;
  result.to_enter = parts_->world.entrants.size() - tally.counters.entered;
  result.deferred = tally.counters.deferred;
  const double per_person = kVelocityUnit / static_cast<double>(std::max<int64_t>(tally.totals.people, 1));
  result.states.assign(tally.states.begin(), tally.states.end());
  if (parts_->world.targets.customers > 0)
    result.counters = services_of(parts_->world.targets, parts_->backend->scenery().director().desks());
  result.mean_speed = static_cast<double>(tally.totals.speed) * per_person;
  result.mean_forward_speed = static_cast<double>(tally.totals.forward_speed) * per_person;
  return result;
}

std::string Simulation::walkable(uint32_t floor) const { return parts_->world.plan.wkt(parts_->checked_floor(floor)); }

const std::vector<std::string>& Simulation::state_names() const { return parts_->world.script.states().names(); }

uint64_t Simulation::state_hash() const {
  State state = parts_->backend->save();
  state.set_spare(0);
  return state.hash();
}

const std::vector<std::string>& Simulation::warnings() const { return parts_->world.warnings; }

int Simulation::gpu() const { return parts_->backend->scenery().processor().gpu(); }

const Model& Simulation::model() const { return parts_->model; }

void Simulation::set_parameter(const std::string& name, double value) {
  Model changed = model();
  changed.parameters[name] = value;
  const Law law = make_law(changed);
  if (range_of(law) != range_of(make_law(model())))
    return parts_->restart(parts_->backend->save(), parts_->backend->readings(), changed, parts_->compute);
  parts_->backend->set_law(law);
  parts_->model = std::move(changed);
}

void Simulation::set_compute(const Compute& compute) {
  parts_->restart(parts_->backend->save(), parts_->backend->readings(), model(), compute);
  parts_->lazy_guide.reset();
}

void Simulation::reset() {
  parts_->restart(parts_->world.start, {}, model(), parts_->compute);
  if (!parts_->mirror) return;
  const std::vector<Vec> none(parts_->mirror->rows(), {NAN, NAN});
  parts_->backend->scenery().processor().transfer(parts_->mirror->wishes(), none.data(), none.size());
}

void Simulation::set_door(const std::string& name, bool open) {
  parts_->backend->scenery().set_door(parts_->world.doors.index_of(name), !open);
}

void Simulation::set_event(const std::string& name, bool on) {
  parts_->backend->scenery().director().set_event(index_in(parts_->world.script.event_names(), {name}, "event"), on);
}

void Simulation::limit_flow(const std::string& door, double max_flow) {
  const uint32_t index = parts_->world.doors.index_of(door);
  const int64_t refill = refill_for(max_flow);
  if (!parts_->backend->scenery().set_refill(index, refill))
    parts_->restart([&](State& state) { state.gates[index].refill = refill; });
}

void Simulation::add_obstacle(const std::string& name, const std::string& wkt, uint32_t floor) {
  if (name.empty()) throw InputError("an obstacle needs a name");
  Doors doors = parts_->world.doors;
  const auto known = static_cast<size_t>(std::ranges::find(doors.names, name) - doors.names.begin());
  if (known < doors.names.size() && known >= parts_->scenario_doors && !parts_->backend->scenery().shut()[known]) {
    move_obstacle(name, wkt, floor);
    return set_door(name, false);
  }
  doors.add(obstacle(*parts_, name, wkt, floor), parts_->world.plan);
  parts_->replace_doors(std::move(doors));
}

void Simulation::move_obstacle(const std::string& name, const std::string& wkt, uint32_t floor) {
  Doors doors = parts_->world.doors;
  doors.move(obstacle(*parts_, name, wkt, floor), parts_->world.plan);
  parts_->replace_doors(std::move(doors));
}

}  // namespace crowdsim
