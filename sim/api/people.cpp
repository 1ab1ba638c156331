// These calls of Simulation read, add, steer and remove people.
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "sim/api/id_order.h"
#include "sim/api/impl.h"
#include "sim/core/memory.h"
#include "sim/core/text.h"
#include "sim/world/population.h"

namespace crowdsim {
namespace {

/// Making room rebuilds the back end, so it is made for many at once.
constexpr size_t kLeastSpare = 1024;

Position widened(Vec v) { return {v.x, v.y}; }

/// Returns the index of the crowd that a newcomer joins, or kNoIndex in a scenario that has none.
uint32_t crowd_named(const World& world, const std::string& name) {
  if (!name.empty()) return static_cast<uint32_t>(&find_named(world.crowds, {name}, "crowd") - world.crowds.data());
  if (world.default_crowd) return kNoIndex;
  if (world.crowds.empty()) throw InputError(world.name, "people can join a scenario with behaviour only in a crowd");
  return 0;
}

const AttributeSampler& attributes_named(const World& world, const std::string& name) {
  const uint32_t crowd = crowd_named(world, name);
  return crowd == kNoIndex && world.default_crowd ? *world.default_crowd : world.crowds[crowd].attributes;
}

/// Notes one person, who has the id after the last that was noted.
void log_added(std::vector<AddedPeople>& log, const AddedPeople& one) {
  const auto key = [](const AddedPeople& added) { return std::tuple{added.step, added.crowd, added.level}; };
  if (log.empty() || key(log.back()) != key(one)) return log.push_back(one);
  ++log.back().count;
}

/// Notes the first steering of someone who may still be in their pre-movement, since it ends that.
void log_steered(Simulation::Impl& impl, uint32_t id, uint32_t step) {
  if (id >= impl.world.start_steps.size()) return;
  std::vector<uint32_t>& first = impl.log.first_steered;
  first.resize(impl.world.start_steps.size(), kNone);
  first[id] = std::min(first[id], step);
}

Point spot_of(Simulation::Impl& impl, const Newcomer& newcomer) {
  const auto [x, y] = newcomer.position;
  const std::optional<Point> p = impl.walkable_point(newcomer.position, newcomer.floor);
  if (!p || clearance(impl.world.plan.walls().view(), *p) < kMinClearance)
    throw InputError(fmt::format("a person at ({}, {}) is {}", x, y, p ? "on a wall" : "outside the walkable area"));
  if (!attributes_named(impl.world, newcomer.crowd).can_leave(impl.world.navigation, *p))
    throw InputError(fmt::format("a person at ({}, {}) cannot reach their goal", x, y));
  return *p;
}

ListedPerson listing_of(const Newcomer& newcomer) {
  if (!newcomer.speed || (*newcomer.speed >= 0 && *newcomer.speed <= kHighestSpeed))
    return {.position = {}, .speed = newcomer.speed};
  throw InputError(fmt::format("a speed must be from 0 to {} m/s, not {}", kHighestSpeed, *newcomer.speed));
}

}  // namespace

std::vector<Person> Simulation::people() const {
  const World& world = impl_->world;
  const SimState state = impl_->backend->save_people();
  const LevelLookup levels = world.plan.level_lookup();
  const bool feels_pressure = find_model(model().name).feels_pressure;
  std::vector<Person> people;
  people.reserve(state.bodies.size());
  for (const uint32_t slot : slots_in_order_of_id(state.minds)) {
    const Body& body = state.bodies[slot];
    const Mind& mind = state.minds[slot];
    const Footing footing = levels.footing_at(position_of(body));
    people.push_back({mind.id + 1, world.plan.to_user(position_of(body)), widened(velocity_of(body)),
                      widened(heading_of(body)), radius_of(body), mind.speed * double{kVelocityUnit}, footing.floor,
                      world.goals.keys()[mind.goal].state, footing.height,
                      feels_pressure ? pressure_of(to_float(mind.intent.pressure)) : NAN});
  }
  return people;
}

Arrays Simulation::arrays() {
  ExportBuffers& buffers = impl_->export_buffers();
  if (!buffers.has_outputs()) {
    buffers.add_outputs(impl_->world);
    impl_->update_arrays();
  }
  return buffers.arrays(impl_->ids());
}

std::vector<Arrival> Simulation::take_arrivals() {
  ArrivalCursor& cursor = impl_->log.arrivals;
  std::vector<Arrival> arrivals = impl_->backend->arrivals_from(cursor.step);
  std::erase_if(arrivals, [&](const Arrival& arrival) {
    return arrival.step == cursor.step && std::ranges::binary_search(cursor.ids, arrival.id);
  });
  std::ranges::sort(arrivals, {}, [](const Arrival& arrival) { return std::pair{arrival.step, arrival.id}; });
  for (Arrival& arrival : arrivals) {
    if (arrival.exit >= impl_->world.exits()) arrival.exit = kNoIndex;
    if (std::exchange(cursor.step, arrival.step) != arrival.step) cursor.ids.clear();
    cursor.ids.push_back(arrival.id);
  }
  std::ranges::sort(cursor.ids);
  return arrivals;
}

uint32_t Simulation::add_people(const std::vector<Newcomer>& newcomers) {
  Impl& impl = *impl_;
  const auto first = static_cast<uint32_t>(impl.ids());
  SimState added;
  for (const Newcomer& newcomer : newcomers) {
    add_member(impl.world, added, attributes_named(impl.world, newcomer.crowd),
               first + static_cast<uint32_t>(added.bodies.size()), spot_of(impl, newcomer), listing_of(newcomer));
  }
  if (newcomers.size() > impl.backend->spare()) {
    require_room(newcomers.size(), people_that_fit_host(), "memory");
    impl.rebuild_backend(
        [&](SimState& state) { state.set_spare(newcomers.size() + std::max(kLeastSpare, state.bodies.size() / 2)); });
  }
  impl.backend->systems().behaviour_system().set_records(first, added.behaviour.records);
  impl.backend->add(added.bodies, added.minds);
  const uint32_t now = impl.backend->step_count();
  for (uint32_t i = 0; i < newcomers.size(); ++i)
    log_added(impl.log.added, {first + i, 1, now, crowd_named(impl.world, newcomers[i].crowd), newcomers[i].floor});
  impl.update_arrays();
  return first + 1;
}

void Simulation::remove_people(const std::vector<uint32_t>& ids) {
  std::vector<uint32_t> leaving;
  for (const uint32_t id : ids) {
    impl_->require_id(id);
    leaving.push_back(id - 1);
  }
  if (leaving.empty()) return;
  std::ranges::sort(leaving);
  impl_->backend->remove(leaving);
  impl_->update_arrays();
}

uint64_t Simulation::set_population(uint64_t count) {
  std::vector<AddedPeople> added = impl_->log.added;
  impl_->rebuild_backend([&](SimState& state) {
    state.set_spare(0);
    const size_t before = state.bodies.size();
    resize_population(impl_->world, state, count);
    for (size_t slot = before; slot < state.bodies.size(); ++slot) {
      log_added(added, {state.minds[slot].id, 1, state.counters.step, kNoIndex,
                        impl_->world.plan.level_at(position_of(state.bodies[slot]))});
    }
  });
  impl_->log.added = std::move(added);
  return statistics().remaining;
}

void Simulation::steer(const std::vector<Steering>& steerings) {
  if (steerings.empty()) return;
  for (const auto& [id, velocity] : steerings) {
    impl_->require_id(id);
    if (velocity && !std::isfinite(std::hypot(velocity->x, velocity->y)))
      throw InputError(fmt::format("person {} cannot walk at ({}, {}) m/s", id, velocity->x, velocity->y));
  }
  const auto [low, high] = std::ranges::minmax(steerings, {}, &Steering::id);
  Vec* stretch = impl_->export_buffers().desired_velocities() + (low.id - 1);
  impl_->follow_caller();
  const Device& memory = impl_->backend->systems().device();
  std::vector<Vec> desired_velocities = memory.fetch(stretch, high.id - low.id + 1);
  const uint32_t now = impl_->backend->step_count();
  for (const auto& [id, velocity] : steerings) {
    if (velocity) log_steered(*impl_, id - 1, now);
    const Position desired = velocity.value_or(Position{NAN, NAN});
    const double fitting = kHighestSpeed / std::max(std::hypot(desired.x, desired.y), kHighestSpeed);
    desired_velocities[id - low.id] = {static_cast<float>(desired.x * fitting),
                                       static_cast<float>(desired.y * fitting)};
  }
  memory.transfer(stretch, desired_velocities.data(), desired_velocities.size());
}

void Simulation::send(const std::vector<Destination>& destinations) {
  Impl& impl = *impl_;
  const Plan& plan = impl.world.plan;
  const SimState state = impl.backend->save_people();
  std::vector<uint32_t> slots = state.slots_by_id();
  slots.resize(impl.backend->ids(), kNone);
  Followers followers = impl.backend->systems().followers();
  followers.by_id.resize(slots.size());
  for (const auto& [id, position, leave] : destinations) {
    impl.require_id(id);
    const Body* body = slots[id - 1] == kNone ? nullptr : &state.bodies[slots[id - 1]];
    if (body == nullptr && plan.floors() > 1) continue;
    const std::optional<Point> there =
        impl.walkable_point(position, body == nullptr ? 0 : plan.floor_at(position_of(*body)));
    if (!there)
      throw InputError(fmt::format("the destination ({}, {}) of person {} is outside the walkable area", position.x,
                                   position.y, id));
    if (body != nullptr)
      followers.by_id[id - 1] =
          follower_for(impl.world, *body, *there, leave ? PathFollower::kLeaveThere : PathFollower::kStayThere);
  }
  impl.plan(std::move(followers), SIZE_MAX);
}

}  // namespace crowdsim
