#include "sim/world/population.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "sim/core/memory.h"
#include "sim/core/text.h"
#include "sim/error.h"
#include "sim/simulation.h"
#include "sim/world/placement.h"

namespace crowdsim {
namespace {

/// Up to this share of a crowd may land in nooks with no way out. They are placed elsewhere, so that a gap between
/// two pillars does not make a scenario fail for one seed in ten. More than that is a mistake in the plan.
constexpr double kNookShare = 0.01;

/// Collects those with no route, to refuse them in one message.
class Stranded {
 public:
  explicit Stranded(const World& world) : world_(world) {}

  void check(const Body& body, const Mind& mind) {
    const Point p = position_of(body);
    if (world_.navigation.reaches(mind.goal, p)) return;
    ++count_;
    const bool apart = std::ranges::all_of(spots_, [&](Point other) { return length(other - p) > 5; });
    if (apart && spots_.size() < 3) spots_.push_back(p);
  }

  void refuse(const Group& group) const {
    if (count_ == 0) return;
    std::string spots;
    for (const Point p : spots_) spots += (spots.empty() ? "" : " and ") + world_.plan.describe(p);
    throw InputError(
        group.place,
        fmt::format("{} of {} cannot reach their goal, for example at {}: no route is wide enough for a body "
                    "{:.2f} m across",
                    count_of_people(count_), group.label, spots, 2 * group.traits.largest_radius()));
  }

 private:
  const World& world_;
  uint64_t count_ = 0;
  std::vector<Point> spots_;
};

/// Already facing the way that they will go.
std::pair<Body, Mind> member(const World& world, const Group& group, uint32_t id, Point p,
                             const ListedPerson& listed = {}) {
  auto person = group.traits.draw(id, p, listed);
  person.first.shape |= pack_heading(world.navigation.heading(person.second.goal, p));
  return person;
}

/// The same for someone whose time comes at `step`, and who may have to wait from then on.
std::pair<Body, Mind> first_member(World& world, const Group& group, uint32_t id, Point p, uint32_t step,
                                   const ListedPerson& listed = {}) {
  auto person = member(world, group, id, p, listed);
  const auto wait = static_cast<uint32_t>(std::lround(group.traits.premovement(id, listed) * kStepsPerSecond));
  world.last_start = std::max(world.last_start, step + wait);
  if (wait == 0) return person;
  if (id >= world.start_steps.size()) world.start_steps.resize(id + 1);
  world.start_steps[id] = step + wait;
  person.first.shape |= kWaiting;
  return person;
}

void add(State& state, const std::pair<Body, Mind>& person) {
  state.bodies.push_back(person.first);
  state.minds.push_back(person.second);
}

void add_listed(World& world, const Group& group, const Crowd& crowd, uint32_t id) {
  const RegionIndex walkable(world.plan.walkable());
  const WallView walls = world.plan.walls().view();
  Stranded stranded(world);
  for (const ListedPerson& listed : crowd.people) {
    const auto place = [&] {
      return listed.line > 0 ? fmt::format("{}:{}", crowd.people_file, listed.line) : group.place;
    };
    const std::optional<Point> p = world.plan.to_lattice(listed.position);
    const bool inside = p && walkable.contains(*p);
    if (!p || !inside || clearance(walls, *p) < kWallFloor) {
      throw InputError(place(), fmt::format("a person of {} at ({}, {}) is {}", group.label, listed.position.x,
                                            listed.position.y, inside ? "on a wall" : "outside the walkable area"));
    }
    const auto step = static_cast<uint32_t>(std::lround(listed.enters * kStepsPerSecond));
    const auto person = first_member(world, group, id++, *p, step, listed);
    if (listed.destination) {
      const std::optional<Point> there = world.plan.to_lattice(*listed.destination);
      if (!there || !walkable.contains(*there)) {
        throw InputError(place(), fmt::format("the goal ({}, {}) is outside the walkable area", listed.destination->x,
                                              listed.destination->y));
      }
      std::vector<Errand>& errands = world.start.errands.by_id;
      errands.resize(std::max<size_t>(errands.size(), id));
      errands[id - 1] = errand_for(world, person.first, *there, Errand::kLeaveThere);
    } else {
      stranded.check(person.first, person.second);
    }
    if (step > 0) {
      world.entrants.push_back({person.first, person.second, step});
    } else {
      add(world.start, person);
    }
  }
  stranded.refuse(group);
}

void fill_area(World& world, const Group& group, const Region& area, uint32_t id) {
  PlacementRequest request{area, group.traits.largest_radius(), group.count, combine(world.seed, id)};
  const WallView walls = world.walls().view(world.start.gates.data());
  std::vector<Point> spots = place(world.plan, walls, request, world.start.bodies);
  const auto can_leave = [&](Point p) { return group.traits.can_leave(world.navigation, p); };
  const auto nook = std::ranges::find_if_not(spots, can_leave);
  const auto in_nooks = static_cast<double>(std::count_if(nook, spots.end(), std::not_fn(can_leave)));
  if (in_nooks > 0 && in_nooks <= kNookShare * static_cast<double>(spots.size())) {
    world.warnings.push_back(
        fmt::format("{}: {} cannot reach its goal from a small part of its area, at {}; nobody is placed there",
                    group.place, group.label, world.plan.describe(*nook)));
    request.allowed = can_leave;
    spots = place(world.plan, walls, request, world.start.bodies);
  }
  if (spots.size() < group.count) {
    throw InputError(group.place,
                     fmt::format("{} of {} do not fit its {:.1f} m2 without overlap; {} would",
                                 count_of_people(group.count), group.label, area.area, with_commas(spots.size())));
  }
  Stranded stranded(world);
  for (const Point spot : spots) {
    add(world.start, first_member(world, group, id++, spot, 0));
    stranded.check(world.start.bodies.back(), world.start.minds.back());
  }
  stranded.refuse(group);
}

/// Adds up to `count` members of `group` in `area`, where they can reach their goal.
void add_newcomers(const World& world, State& state, const Group& group, const Region& area, uint64_t count) {
  const PlacementRequest request{area, group.traits.largest_radius(), count, combine(world.seed, state.arrivals.size()),
                                 [&](Point p) { return group.traits.can_leave(world.navigation, p); }};
  for (const Point spot : place(world.plan, world.walls().view(state.gates.data()), request, state.bodies)) {
    add(state, member(world, group, static_cast<uint32_t>(state.arrivals.size()), spot));
    state.arrivals.emplace_back();
  }
}

void thin_out(const World& world, State& state, uint64_t count) {
  // Chosen by id and not by slot, because the order of storage differs between back ends.
  const auto lot = [&](const Mind& mind) {
    return Random(world.seed, Purpose::kRemoval, mind.id).bits() << 32 | mind.id;
  };
  std::vector<uint64_t> lots(state.minds.size());
  std::ranges::transform(state.minds, lots.begin(), lot);
  std::ranges::nth_element(lots, lots.begin() + static_cast<ptrdiff_t>(count));
  for (size_t i = 0; i < state.bodies.size(); ++i) {
    if (lot(state.minds[i]) >= lots[count]) state.bodies[i].shape |= kGone;
  }
  state.drop_gone();
}

}  // namespace

std::vector<uint64_t> share_among_areas(uint64_t total, const std::vector<Group>& groups) {
  // The small addend shares evenly among crowds that are all empty.
  const auto weight = [](const Group& group) { return group.area ? static_cast<double>(group.count) + 1e-9 : 0.0; };
  double whole = 0;
  for (const Group& group : groups) whole += weight(group);
  std::vector<uint64_t> shares;
  double so_far = 0;
  uint64_t given = 0;
  for (const Group& group : groups) {
    so_far += weight(group);
    const auto due = whole > 0 ? static_cast<uint64_t>(std::llround(static_cast<double>(total) * (so_far / whole))) : 0;
    shares.push_back(due - std::exchange(given, due));
  }
  return shares;
}

Errand errand_for(const World& world, const Body& body, Point destination, Errand::Kind kind) {
  int32_t widest = 0;
  for (const Group& group : world.groups)
    widest = std::max(widest, rounded_product(group.traits.largest_radius(), 1 / kRadiusUnit));
  const int32_t radius_class = ((body.shape & 0xFF) + kRadiusClass - 1) / kRadiusClass * kRadiusClass;
  return {.destination = destination,
          .from = position_of(body),
          .pull = {},
          .radius = static_cast<uint8_t>(std::min(radius_class, widest)),
          .kind = kind};
}

void populate(World& world, const Scenario& scenario) {
  world.start.gates = world.doors.gates;
  std::vector<uint32_t> first_ids{0};
  for (const Group& group : world.groups) first_ids.push_back(first_ids.back() + static_cast<uint32_t>(group.count));
  // Listed people stand where they are told, so the others make way for them.
  for (size_t i = 0; i < world.groups.size(); ++i) {
    if (!world.groups[i].area) add_listed(world, world.groups[i], scenario.crowds[i], first_ids[i]);
  }
  for (size_t i = 0; i < world.groups.size(); ++i) {
    if (const auto& area = world.groups[i].area) fill_area(world, world.groups[i], *area, first_ids[i]);
  }
  std::ranges::stable_sort(world.entrants, {}, &Entrant::step);

  State& start = world.start;
  start.counters.slots = static_cast<uint32_t>(start.bodies.size());
  start.arrivals.resize(first_ids.back());
  start.exit_counts.resize(world.exits.size() + 1);
  if (!start.errands.by_id.empty()) start.errands.by_id.resize(first_ids.back());
  start.entry_steps.resize(world.entrants.size());
}

void resize_population(const World& world, State& state, uint64_t count) {
  const uint64_t present = state.bodies.size();
  if (count < present) return thin_out(world, state, count);
  require_room(count, present + people_that_fit_host(), "memory");

  const std::vector<uint64_t> shares = share_among_areas(count - present, world.groups);
  for (size_t i = 0; i < shares.size(); ++i) {
    if (const auto& area = world.groups[i].area) add_newcomers(world, state, world.groups[i], *area, shares[i]);
  }
  for (size_t i = 0; i < shares.size(); ++i) {
    const uint64_t groups_left = shares.size() - i;
    const uint64_t share = (count - state.bodies.size() + groups_left - 1) / groups_left;
    add_newcomers(world, state, world.groups[i], world.plan.walkable(), share);
  }
  state.counters.slots = static_cast<uint32_t>(state.bodies.size());
}

}  // namespace crowdsim
