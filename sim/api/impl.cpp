#include "sim/api/impl.h"

#include <fmt/format.h>

#include <algorithm>

#include "sim/api/devices.h"
#include "sim/core/text.h"

namespace crowdsim {
namespace {

/// People on errands get new paths this often, and this many at a time.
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

}  // namespace

Impl::Impl(const Scenario& scenario, const Compute& wanted, BackendMaker maker)
    : model{{find_model(scenario.model.name).name, scenario.model.name.place}, scenario.model.parameters},
      compute(wanted),
      world(scenario, *make_device(wanted)),
      make_backend(std::move(maker)) {
  if (!world.start.followers.by_id.empty()) plan_first_paths(world, path_planner());
  rebuild_backend(world.start, {}, model, compute);
}

void Impl::rebuild_backend(const SimState& state, MeasureSums measure_sums, const Model& new_model,
                           const Compute& new_compute) {
  const MovementModel law = make_movement_model(new_model);
  measure_sums = world.measure_setup.fitted(std::move(measure_sums), state.arrivals.size());
  std::unique_ptr<Backend> next = make_backend ? make_backend(world, law, state, measure_sums)
                                  : wants_gpu(new_compute)
                                      ? make_cuda_backend(world, law, state, measure_sums)
                                      : make_cpu_backend(world, law, state, std::move(measure_sums), new_compute);
  if (exports && (exports->rows() < next->ids() || next->is_cuda() != backend->is_cuda())) {
    follow_caller();
    const std::vector<Vec> desired_velocities =
        backend->systems().device().fetch(exports->desired_velocities(), exports->rows());
    ExportBuffers larger(make_device(new_compute), std::max(next->ids(), exports->rows()));
    next->systems().device().transfer(larger.desired_velocities(), desired_velocities.data(),
                                      desired_velocities.size());
    exports = std::move(larger);
  }
  backend = std::move(next);
  model = new_model;
  compute = new_compute;
  if (exports) backend->set_desired_velocities(exports->desired_velocities());
  update_arrays();
}

void Impl::rebuild_backend(const std::function<void(SimState&)>& change) {
  SimState state = backend->save();
  change(state);
  rebuild_backend(state, backend->measure_sums(), model, compute);
}

void Impl::replace_doors(Doors doors) {
  std::optional<WallIndex> walls = world.walls_with(doors);
  const auto exchange = [&] {
    std::swap(world.doors, doors);
    std::swap(world.own_walls, walls);
    world.start.door_states = world.doors.door_states;
  };
  lazy_planner.reset();
  exchange();
  try {
    rebuild_backend([&](SimState& state) {
      state.door_states.resize(world.doors.door_states.size(), {.shut = 1});
      state.followers.planned_for.clear();  // so those who had no path try again
    });
  } catch (...) {
    exchange();
    throw;
  }
}

PathPlanner& Impl::path_planner() {
  return lazy_planner ? *lazy_planner : lazy_planner.emplace(world, [this] { return make_device(compute); });
}

void Impl::plan(Followers followers, size_t most) {
  path_planner().replan(followers, backend->systems().shut(), most);
  if (!backend->systems().set_followers(followers))
    rebuild_backend([&](SimState& state) { state.followers = std::move(followers); });
}

int Impl::replan_if_due() {
  const HostSystems& systems = backend->systems();
  if (!systems.has_followers()) return INT32_MAX;
  const auto since = static_cast<int>(systems.step() % kStepsBetweenPlans);
  if (since == 0 && systems.paths_wanted()) plan(systems.followers(), kPathsPerPlan);
  return kStepsBetweenPlans - since;
}

ExportBuffers& Impl::export_buffers() {
  if (exports) return *exports;
  ExportBuffers& made = exports.emplace(make_device(compute), backend->ids());
  if (!stream) stream = nullptr;
  backend->set_desired_velocities(made.desired_velocities());
  update_arrays();
  return made;
}

void Impl::follow_caller() const {
  if (stream) backend->run_after(*stream);
}

void Impl::update_arrays() const {
  if (exports) {
    follow_caller();
    backend->export_agents(exports->view(world.plan));
  }
  if (stream) backend->run_before(*stream);
}

void Impl::require_id(uint32_t id) const {
  if (id < 1 || id > ids()) throw InputError(fmt::format("ids run from 1 to {}, so there is no person {}", ids(), id));
}

uint32_t Impl::checked_floor(uint32_t floor) const {
  const uint32_t floors = world.plan.floors();
  if (floor < floors) return floor;
  throw InputError(fmt::format("floors are numbered from 0 to {}, so there is no floor {}", floors - 1, floor));
}

std::optional<Point> Impl::spot(Position position, uint32_t floor) {
  const RegionIndex& walkable = lazy_floor ? *lazy_floor : lazy_floor.emplace(world.plan.walkable());
  const std::optional<Point> p = world.plan.to_fixed(position, checked_floor(floor));
  return p && walkable.contains(*p) ? p : std::nullopt;
}

}  // namespace crowdsim
