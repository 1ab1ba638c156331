#include "sim/api/impl.h"

#include <fmt/format.h>

#include <algorithm>

#include "sim/api/devices.h"
#include "sim/api/scenario_hash.h"
#include "sim/core/text.h"

namespace crowdsim {
namespace {

/// Path followers get new paths this often, and this many at a time.
constexpr int kStepsBetweenPlans = 30;
constexpr size_t kPathsPerPlan = 256;

/// Gives the scenario's people their first paths. Throws InputError for one who has none with every door open.
void plan_first_paths(World& world, PathPlanner& path_planner) {
  Followers& followers = world.start.followers;
  ShutDoors shut(world.doors.door_states.size());
  Followers open = followers;
  path_planner.replan(open, shut, SIZE_MAX);
  const auto stuck = std::ranges::find(open.by_id, PathFollower::kNoPath, &PathFollower::status);
  if (stuck != open.by_id.end()) {
    throw InputError(
        world.name,
        fmt::format("{} cannot reach their goal, for example person {} from {} to {}",
                    count_of_people(std::ranges::count(open.by_id, PathFollower::kNoPath, &PathFollower::status)),
                    stuck - open.by_id.begin() + 1, world.plan.describe(stuck->from),
                    world.plan.describe(stuck->destination)));
  }
  for (size_t door = 0; door < shut.size(); ++door) shut[door] = world.doors.door_states[door].shut != 0;
  if (shut == open.planned_for) {
    followers = std::move(open);
  } else {
    path_planner.replan(followers, shut, SIZE_MAX);
  }
}

/// A member of an ensemble steps on the GPU, whatever `compute` says of the host's work.
std::unique_ptr<Device> device_of(const Backend& backend, const Compute& compute) {
  return backend.is_cuda() ? make_cuda_device() : make_cpu_device(compute);
}

}  // namespace

Simulation::Impl::Impl(const Scenario& scenario, const Compute& wanted, Batcher* ensemble_batcher)
    : model{{find_model(scenario.model.name).name, scenario.model.name.place}, scenario.model.parameters},
      compute(wanted),
      world(scenario, *make_device(wanted)),
      scenario_hash(hash_of_scenario(scenario)),
      batcher(ensemble_batcher) {
  if (!world.start.followers.by_id.empty()) plan_first_paths(world, path_planner());
  rebuild_backend(world.start, {}, model, compute);
}

void Simulation::Impl::rebuild_backend(const SimState& state, MeasureSums sums, const Model& new_model,
                                       const Compute& new_compute) {
  const MovementModel law = make_movement_model(new_model);
  sums = world.measure_setup.fitted(std::move(sums), state.arrivals.size());
  std::unique_ptr<Backend> next = batcher != nullptr      ? batcher->add_run(world, law, state, sums)
                                  : uses_gpu(new_compute) ? make_cuda_backend(world, law, state, sums)
                                                          : make_cpu_backend(world, law, state, sums, new_compute);
  if (exports && (exports->rows() < next->ids() || next->is_cuda() != backend->is_cuda())) {
    const std::vector<Vec> steering = desired_velocities();
    ExportBuffers larger(device_of(*next, new_compute), std::max(next->ids(), exports->rows()));
    if (exports->has_outputs()) larger.add_outputs(world);
    next->systems().device().transfer(larger.desired_velocities(), steering.data(), steering.size());
    exports = std::move(larger);
  }
  backend = std::move(next);
  model = new_model;
  compute = new_compute;
  if (exports) backend->set_desired_velocities(exports->desired_velocities());
  update_arrays();
}

void Simulation::Impl::rebuild_backend(const std::function<void(SimState&)>& change) {
  SimState state = backend->save();
  change(state);
  rebuild_backend(state, backend->measure_sums(), model, compute);
}

void Simulation::Impl::start_from(const SimState& state, const Model& new_model) {
  rebuild_backend(state, {}, new_model, compute);
  take_log({});
}

void Simulation::Impl::take_log(RunLog other) {
  log = std::move(other);
  stalled = false;
  restored_steps.push_back(backend->step_count());
}

void Simulation::Impl::exchange_doors(std::shared_ptr<const Doors> doors, const std::function<void()>& rebuild) {
  if (doors == changed_doors) return rebuild();
  if (!scenario_doors) scenario_doors = std::make_shared<const Doors>(world.doors);
  Doors other = doors ? *doors : *scenario_doors;
  std::optional<WallIndex> walls = world.walls_with(other);
  const auto exchange = [&] {
    std::swap(world.doors, other);
    std::swap(world.own_walls, walls);
    std::swap(changed_doors, doors);
    world.start.door_states = world.doors.door_states;
  };
  lazy_planner.reset();
  lazy_layout.reset();
  exchange();
  try {
    rebuild();
  } catch (...) {
    exchange();
    throw;
  }
}

void Simulation::Impl::replace_doors(Doors doors) {
  exchange_doors(std::make_shared<const Doors>(std::move(doors)), [&] {
    rebuild_backend([&](SimState& state) {
      state.door_states.resize(world.doors.door_states.size(), {.shut = 1});
      state.drop_intents();
      state.followers.planned_for.clear();  // Those who had no path then try again.
    });
  });
}

PathPlanner& Simulation::Impl::path_planner() {
  return lazy_planner ? *lazy_planner : lazy_planner.emplace(world, [this] { return make_device(compute); });
}

void Simulation::Impl::plan(Followers followers, size_t most) {
  path_planner().replan(followers, backend->systems().shut(), most);
  if (!backend->systems().set_followers(followers))
    rebuild_backend([&](SimState& state) { state.followers = std::move(followers); });
}

int Simulation::Impl::replan_if_due() {
  const HostSystems& systems = backend->systems();
  if (!systems.has_followers()) return INT32_MAX;
  const auto since = static_cast<int>(systems.step() % kStepsBetweenPlans);
  if (since == 0 && systems.paths_wanted()) plan(systems.followers(), kPathsPerPlan);
  return kStepsBetweenPlans - since;
}

ExportBuffers& Simulation::Impl::export_buffers() {
  if (exports) return *exports;
  ExportBuffers& made = exports.emplace(device_of(*backend, compute), backend->ids());
  if (!stream) stream = nullptr;
  backend->set_desired_velocities(made.desired_velocities());
  return made;
}

std::vector<Vec> Simulation::Impl::desired_velocities() const {
  if (!exports) return {};
  follow_caller();
  return backend->systems().device().fetch(exports->desired_velocities(), exports->rows());
}

void Simulation::Impl::set_desired_velocities(std::vector<Vec> velocities) {
  if (!exports && velocities.empty()) return;
  const ExportBuffers& buffers = export_buffers();
  velocities.resize(buffers.rows(), {NAN, NAN});
  follow_caller();
  backend->systems().device().transfer(buffers.desired_velocities(), velocities.data(), velocities.size());
}

void Simulation::Impl::follow_caller() const {
  if (stream) backend->run_after(*stream);
}

void Simulation::Impl::update_arrays() const {
  if (exports && exports->has_outputs()) {
    follow_caller();
    backend->export_agents(exports->view());
  }
  if (stream) backend->run_before(*stream);
}

void Simulation::Impl::require_id(uint32_t id) const {
  if (id < 1 || id > ids()) throw InputError(fmt::format("ids run from 1 to {}, so there is no person {}", ids(), id));
}

uint32_t Simulation::Impl::checked_floor(uint32_t floor) const {
  const uint32_t floors = world.plan.floors();
  if (floor < floors) return floor;
  throw InputError(fmt::format("floors are numbered from 0 to {}, so there is no floor {}", floors - 1, floor));
}

std::optional<Point> Simulation::Impl::walkable_point(Position position, uint32_t floor) {
  const RegionIndex& walkable = lazy_floor ? *lazy_floor : lazy_floor.emplace(world.plan.walkable());
  const std::optional<Point> p = world.plan.to_fixed(position, checked_floor(floor));
  return p && walkable.contains(*p) ? p : std::nullopt;
}

}  // namespace crowdsim
