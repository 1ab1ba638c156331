// The calls of Simulation that read, add, steer and remove people.
#include <fmt/format.h>

#include <algorithm>

#include "sim/api/impl.h"
#include "sim/core/memory.h"
#include "sim/core/text.h"
#include "sim/world/population.h"

namespace crowdsim {
namespace {

/// Making room restarts the back end, so it is made for many at once.
constexpr size_t kLeastSpare = 1024;

Position widened(Vec v) { return {v.x, v.y}; }

const Traits& traits_named(const World& world, const std::string& crowd) {
  if (!crowd.empty()) return find_named(world.groups, {crowd}, "crowd").traits;
  if (world.visitors) return *world.visitors;
  if (world.groups.empty()) throw InputError(world.name, "people can join a scenario with behaviour only in a crowd");
  return world.groups.front().traits;
}

Point spot_of(Parts& parts, const Newcomer& newcomer) {
  const auto [x, y] = newcomer.position;
  const std::optional<Point> p = parts.spot(newcomer.position, newcomer.floor);
  if (!p || clearance(parts.world.plan.walls().view(), *p) < kWallFloor)
    throw InputError(fmt::format("a person at ({}, {}) is {}", x, y, p ? "on a wall" : "outside the walkable area"));
  if (!traits_named(parts.world, newcomer.crowd).can_leave(parts.world.navigation, *p))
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
  const World& world = parts_->world;
  const State state = parts_->backend->save_people();
  std::vector<Person> people;
  people.reserve(state.bodies.size());
  for (const uint32_t slot : state.slots_by_id()) {
    if (slot == kNone) continue;
    const Body& body = state.bodies[slot];
    const Mind& mind = state.minds[slot];
    people.push_back({mind.id + 1, world.plan.to_user(position_of(body)), widened(velocity_of(body)),
                      widened(heading_of(body)), radius_of(body), mind.speed * double{kVelocityUnit},
                      world.plan.floor_at(position_of(body)), world.goals.keys()[mind.goal].state});
  }
  return people;
}

Arrays Simulation::arrays() { return parts_->reflected().arrays(parts_->ids()); }

uint32_t Simulation::add_people(const std::vector<Newcomer>& newcomers) {
  Parts& parts = *parts_;
  const auto first = static_cast<uint32_t>(parts.ids());
  State added;
  for (const Newcomer& newcomer : newcomers) {
    add_member(parts.world, added, traits_named(parts.world, newcomer.crowd),
               first + static_cast<uint32_t>(added.bodies.size()), spot_of(parts, newcomer), listing_of(newcomer));
  }
  if (newcomers.size() > parts.backend->spare()) {
    require_room(newcomers.size(), people_that_fit_host(), "memory");
    parts.restart(
        [&](State& state) { state.set_spare(newcomers.size() + std::max(kLeastSpare, state.bodies.size() / 2)); });
  }
  parts.backend->scenery().director().set_conducts(first, added.behaviour.conducts);
  parts.backend->add(added.bodies, added.minds);
  parts.publish();
  return first + 1;
}

void Simulation::remove_people(const std::vector<uint32_t>& ids) {
  std::vector<uint32_t> leaving;
  for (const uint32_t id : ids) {
    parts_->require_id(id);
    leaving.push_back(id - 1);
  }
  if (leaving.empty()) return;
  std::ranges::sort(leaving);
  parts_->backend->remove(leaving);
  parts_->publish();
}

uint64_t Simulation::set_population(uint64_t count) {
  parts_->restart([&](State& state) {
    state.set_spare(0);
    resize_population(parts_->world, state, count);
  });
  return statistics().remaining;
}

void Simulation::steer(const std::vector<Steering>& steerings) {
  if (steerings.empty()) return;
  for (const auto& [id, velocity] : steerings) {
    parts_->require_id(id);
    if (velocity && !std::isfinite(std::hypot(velocity->x, velocity->y)))
      throw InputError(fmt::format("person {} cannot walk at ({}, {}) m/s", id, velocity->x, velocity->y));
  }
  const auto [low, high] = std::ranges::minmax(steerings, {}, &Steering::id);
  Vec* stretch = parts_->reflected().wishes() + (low.id - 1);
  parts_->follow_caller();
  const Processor& memory = parts_->backend->scenery().processor();
  std::vector<Vec> wishes = memory.fetch(stretch, high.id - low.id + 1);
  for (const auto& [id, velocity] : steerings) {
    const Position wish = velocity.value_or(Position{NAN, NAN});
    const double fitting = kHighestSpeed / std::max(std::hypot(wish.x, wish.y), kHighestSpeed);
    wishes[id - low.id] = {static_cast<float>(wish.x * fitting), static_cast<float>(wish.y * fitting)};
  }
  memory.transfer(stretch, wishes.data(), wishes.size());
}

void Simulation::send(const std::vector<Destination>& destinations) {
  Parts& parts = *parts_;
  const Plan& plan = parts.world.plan;
  const State state = parts.backend->save_people();
  std::vector<uint32_t> slots = state.slots_by_id();
  slots.resize(parts.backend->ids(), kNone);
  Errands errands = parts.backend->scenery().errands();
  errands.by_id.resize(slots.size());
  for (const auto& [id, position, leave] : destinations) {
    parts.require_id(id);
    const Body* body = slots[id - 1] == kNone ? nullptr : &state.bodies[slots[id - 1]];
    if (body == nullptr && plan.floors() > 1) continue;
    const std::optional<Point> there = parts.spot(position, body == nullptr ? 0 : plan.floor_at(position_of(*body)));
    if (!there)
      throw InputError(fmt::format("the destination ({}, {}) of person {} is outside the walkable area", position.x,
                                   position.y, id));
    if (body != nullptr)
      errands.by_id[id - 1] = errand_for(parts.world, *body, *there, leave ? Errand::kLeaveThere : Errand::kStayThere);
  }
  parts.plan(std::move(errands), SIZE_MAX);
}

}  // namespace crowdsim
