#include "sim/api/impl.h"

#include <fmt/format.h>

#include <algorithm>

#include "sim/core/text.h"
#include "sim/api/devices.h"

namespace crowdsim {
namespace {

/// People on errands get new paths this often, and this many at a time.
constexpr int kStepsBetweenPlans = 30;
constexpr size_t kPathsPerPlan = 256;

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

}  // namespace

Parts::Parts(const Scenario& scenario, const Compute& wanted, BackendMaker maker)
    : model{{find_model(scenario.model.name).name, scenario.model.name.place}, scenario.model.parameters},
      compute(wanted),
      world(scenario, *make_processor(wanted)),
      make_backend(std::move(maker)) {
  if (!world.start.errands.by_id.empty()) plan_first_errands(world, guide());
  restart(world.start, {}, model, compute);
}

void Parts::restart(const State& state, Readings readings, const Model& new_model, const Compute& new_compute) {
  const Law law = make_law(new_model);
  readings = world.instruments.fitted(std::move(readings), state.arrivals.size());
  std::unique_ptr<Backend> next = make_backend ? make_backend(world, law, state, readings)
                                  : wants_gpu(new_compute)
                                      ? make_cuda_backend(world, law, state, readings)
                                      : make_cpu_backend(world, law, state, std::move(readings), new_compute);
  if (mirror && (mirror->rows() < next->ids() || next->is_cuda() != backend->is_cuda())) {
    follow_caller();
    const std::vector<Vec> wishes = backend->scenery().processor().fetch(mirror->wishes(), mirror->rows());
    Mirror larger(make_processor(new_compute), std::max(next->ids(), mirror->rows()));
    next->scenery().processor().transfer(larger.wishes(), wishes.data(), wishes.size());
    mirror = std::move(larger);
  }
  backend = std::move(next);
  model = new_model;
  compute = new_compute;
  if (mirror) backend->heed(mirror->wishes());
  publish();
}

void Parts::restart(const std::function<void(State&)>& change) {
  State state = backend->save();
  change(state);
  restart(state, backend->readings(), model, compute);
}

void Parts::replace_doors(Doors doors) {
  std::optional<WallIndex> walls = world.walls_with(doors);
  const auto exchange = [&] {
    std::swap(world.doors, doors);
    std::swap(world.own_walls, walls);
    world.start.gates = world.doors.gates;
  };
  lazy_guide.reset();
  exchange();
  try {
    restart([&](State& state) {
      state.gates.resize(world.doors.gates.size(), {.shut = 1});
      state.errands.planned_for.clear();  // so those who had no path try again
    });
  } catch (...) {
    exchange();
    throw;
  }
}

Guide& Parts::guide() {
  return lazy_guide ? *lazy_guide : lazy_guide.emplace(world, [this] { return make_processor(compute); });
}

void Parts::plan(Errands errands, size_t most) {
  guide().replan(errands, backend->scenery().shut(), most);
  if (!backend->scenery().set_errands(errands)) restart([&](State& state) { state.errands = std::move(errands); });
}

int Parts::attend() {
  const Scenery& scenery = backend->scenery();
  if (!scenery.has_errands()) return INT32_MAX;
  const auto since = static_cast<int>(scenery.step() % kStepsBetweenPlans);
  if (since == 0 && scenery.paths_wanted()) plan(scenery.errands(), kPathsPerPlan);
  return kStepsBetweenPlans - since;
}

Mirror& Parts::reflected() {
  if (mirror) return *mirror;
  Mirror& made = mirror.emplace(make_processor(compute), backend->ids());
  if (!stream) stream = nullptr;
  backend->heed(made.wishes());
  publish();
  return made;
}

void Parts::follow_caller() const {
  if (stream) backend->run_after(*stream);
}

void Parts::publish() const {
  if (mirror) {
    follow_caller();
    backend->reflect(mirror->view(world.plan));
  }
  if (stream) backend->run_before(*stream);
}

void Parts::require_id(uint32_t id) const {
  if (id < 1 || id > ids()) throw InputError(fmt::format("ids run from 1 to {}, so there is no person {}", ids(), id));
}

uint32_t Parts::checked_floor(uint32_t floor) const {
  const uint32_t floors = world.plan.floors();
  if (floor < floors) return floor;
  throw InputError(fmt::format("floors are numbered from 0 to {}, so there is no floor {}", floors - 1, floor));
}

std::optional<Point> Parts::spot(Position position, uint32_t floor) {
  const RegionIndex& walkable = lazy_floor ? *lazy_floor : lazy_floor.emplace(world.plan.walkable());
  const std::optional<Point> p = world.plan.to_lattice(position, checked_floor(floor));
  return p && walkable.contains(*p) ? p : std::nullopt;
}

}  // namespace crowdsim
