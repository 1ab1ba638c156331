#include "sim/world/population.h"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "crowdsim/error.h"
#include "crowdsim/simulation.h"
#include "sim/core/memory.h"
#include "sim/core/text.h"
#include "sim/behaviour/grouping.h"
#include "sim/plan/placement.h"

namespace crowdsim {
namespace {

/// Up to this share of a crowd may land in nooks with no way out. They are placed elsewhere, so that a gap between
/// two pillars does not make a scenario fail for one seed in ten. More than that is a mistake in the plan.
constexpr double kNookShare = 0.01;

/// Collects those with no route, to refuse them in one message.
class Stranded {
 public:
  Stranded(const World& world, const Group& group) : world_(world), group_(group) {}

  [[nodiscard]] bool has_route(const Body& body, const Mind& mind) const {
    const Point p = position_of(body);
    return !group_.traits.out_of_reach(world_.navigation, p) && world_.navigation.reaches(mind.goal, p);
  }

  void check(const Body& body, const Mind& mind) {
    if (has_route(body, mind)) return;
    const Point p = position_of(body);
    const std::optional<uint16_t> later = group_.traits.out_of_reach(world_.navigation, p);
    if (later && count_ == 0) goal_ = name_of(world_.goals.keys()[*later]);
    ++count_;
    const bool apart = std::ranges::all_of(spots_, [&](Point other) { return length(other - p) > 5; });
    if (apart && spots_.size() < 3) spots_.push_back(p);
  }

  void refuse() const {
    if (count_ == 0) return;
    std::string spots;
    for (const Point p : spots_) spots += (spots.empty() ? "" : " and ") + world_.plan.describe(p);
    throw InputError(
        group_.place,
        fmt::format("{} of {} cannot reach {}, for example at {}: no route is wide enough for a body {:.2f} m across",
                    count_of_people(count_), group_.label, goal_, spots, 2 * group_.traits.largest_radius()));
  }

 private:
  [[nodiscard]] std::string name_of(const GoalKey& key) const {
    return in_quotes(world_.goals.target_names()[key.exits.front()]) +
           (key.exits.size() > 1 ? " or any other goal" : "") + " of state " +
           in_quotes(world_.script.states().names()[key.state]);
  }

  const World& world_;
  const Group& group_;
  std::string goal_ = "their goal";
  uint64_t count_ = 0;
  std::vector<Point> spots_;
};

Party party_of(const World& world, uint32_t id) { return id < world.parties.size() ? world.parties[id] : Party{id}; }

/// Already facing the way that they will go.
std::pair<Body, Mind> member(const World& world, const Traits& traits, uint32_t id, Point p,
                             const ListedPerson& listed) {
  auto person = traits.draw(id, party_of(world, id), p, listed);
  person.first.shape |= pack_heading(world.navigation.heading(person.second.goal, p));
  return person;
}

/// Gives someone whose time comes at `step` their machine, and their wait from then on.
void prepare(World& world, const Group& group, Body& body, const Mind& mind, uint32_t step,
             const ListedPerson& listed = {}) {
  const uint32_t id = mind.id;
  if (world.script.active()) {
    std::vector<Conduct>& conducts = world.start.behaviour.conducts;
    if (id >= conducts.size()) conducts.resize(id + 1);
    conducts[id] = world.script.conduct_for(group.traits, body, mind);
  }
  const uint32_t wait = step_at(group.traits.premovement(party_of(world, id).first, listed));
  world.last_due = std::max(world.last_due, step + wait);
  if (wait == 0) return;
  if (id >= world.start_steps.size()) world.start_steps.resize(id + 1);
  world.start_steps[id] = step + wait;
  body.shape |= kWaiting;
}

std::pair<Body, Mind> first_member(World& world, const Group& group, uint32_t id, Point p, uint32_t step,
                                   const ListedPerson& listed = {}) {
  auto person = member(world, group.traits, id, p, listed);
  prepare(world, group, person.first, person.second, step, listed);
  return person;
}

void add(State& state, const std::pair<Body, Mind>& person) {
  state.bodies.push_back(person.first);
  state.minds.push_back(person.second);
}

void add_listed(World& world, const Group& group, const Crowd& crowd, uint32_t id) {
  const RegionIndex walkable(world.plan.walkable());
  const WallView walls = world.plan.walls().view();
  const uint32_t level = group.level;
  Stranded stranded(world, group);
  for (const ListedPerson& listed : crowd.people) {
    const auto place = [&] {
      return listed.line > 0 ? fmt::format("{}:{}", crowd.people_file, listed.line) : group.place;
    };
    const std::optional<Point> p = world.plan.to_lattice(listed.position, level);
    const bool inside = p && walkable.contains(*p);
    if (!p || !inside || clearance(walls, *p) < kWallFloor) {
      throw InputError(place(), fmt::format("a person of {} at ({}, {}) is {}", group.label, listed.position.x,
                                            listed.position.y, inside ? "on a wall" : "outside the walkable area"));
    }
    const uint32_t step = step_at(listed.enters);
    const auto person = first_member(world, group, id++, *p, step, listed);
    if (listed.destination) {
      const std::optional<Point> there = world.plan.to_lattice(*listed.destination, level);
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
  stranded.refuse();
}

/// Up to `count`, clear of `present`.
std::vector<Point> spots_for(World& world, const Group& group, const Region& area, uint64_t count, uint32_t id,
                             const WallView& walls, const std::vector<Body>& present) {
  PlacementRequest request{area, group.traits.largest_radius(), count, combine(world.seed, id)};
  std::vector<Point> spots = place(world.plan, walls, request, present);
  const auto can_leave = [&](Point p) { return group.traits.can_leave(world.navigation, p); };
  std::vector<uint8_t> in_nook(spots.size());
  tbb::parallel_for(size_t{0}, spots.size(), [&](size_t i) { in_nook[i] = can_leave(spots[i]) ? 0 : 1; });
  const auto nook = spots.begin() + (std::ranges::find(in_nook, 1) - in_nook.begin());
  const auto in_nooks = static_cast<double>(std::ranges::count(in_nook, 1));
  if (in_nooks > 0 && in_nooks <= kNookShare * static_cast<double>(spots.size())) {
    world.warnings.push_back(
        fmt::format("{}: {} cannot reach its goal from a small part of its area, at {}; nobody is placed there",
                    group.place, group.label, world.plan.describe(*nook)));
    request.allowed = can_leave;
    spots = place(world.plan, walls, request, present);
  }
  return spots;
}

/// So close together that a group starts as one.
uint64_t close_spots(const Region& area, uint64_t people) {
  constexpr double kDensity = 2;
  return std::min(static_cast<uint64_t>(kDensity * area.area) + 1, 256 * people);
}

void add_source(World& world, const Group& group, const Region& area, const Crowd& crowd, uint32_t first) {
  if (group.count == 0) return;
  std::vector<Point> spots =
      spots_for(world, group, area, close_spots(area, group.count), first, world.plan.walls().view(), {});
  if (spots.empty()) throw InputError(group.place, "nobody fits the area of " + group.label);
  sort_along_curve(spots);
  // A stride of the golden ratio puts those who follow each other far apart.
  auto stride = static_cast<size_t>(0.618 * static_cast<double>(spots.size()));
  while (std::gcd(stride, spots.size()) != 1) ++stride;
  const std::vector<double> times = entry_times(crowd, group.count, combine(world.seed, first));
  Stranded stranded(world, group);
  size_t groups = 0;
  for (uint32_t id = first; id < first + group.count; ++id) {
    const Party party = party_of(world, id);
    groups += party.first == id ? 1 : 0;
    const uint32_t step = std::max(step_at(times[party.first - first]), 1U);
    const auto [body, mind] =
        first_member(world, group, id, spots[(groups * stride + id - party.first) % spots.size()], step);
    world.entrants.push_back({body, mind, step});
    if (id - first < 4 * spots.size()) stranded.check(body, mind);
  }
  stranded.refuse();
}

void fill_area(World& world, const Group& group, const Region& area, const Crowd& crowd, uint32_t id) {
  const uint64_t wanted = crowd.groups ? std::max(group.count, close_spots(area, group.count)) : group.count;
  std::vector<Point> spots =
      spots_for(world, group, area, wanted, id, world.walls().view(world.start.gates.data()), world.start.bodies);
  if (spots.size() < group.count) {
    throw InputError(group.place, fmt::format("{} of {} {} not fit its {:.1f} m2 without overlap; {} would",
                                              count_of_people(group.count), group.label,
                                              group.count == 1 ? "does" : "do", area.area, with_commas(spots.size())));
  }
  if (crowd.groups) {
    sort_along_curve(spots);
    const auto parties = world.parties.begin() + id;
    spots = side_by_side(spots, {parties, parties + static_cast<ptrdiff_t>(group.count)}, world.seed);
  }
  Stranded stranded(world, group);
  const size_t first = world.start.bodies.size();
  world.start.bodies.resize(first + spots.size());
  world.start.minds.resize(first + spots.size());
  Body* bodies = world.start.bodies.data() + first;
  Mind* minds = world.start.minds.data() + first;
  std::vector<uint8_t> routed(spots.size());
  tbb::parallel_for(size_t{0}, spots.size(), [&](size_t i) {
    std::tie(bodies[i], minds[i]) = member(world, group.traits, id + static_cast<uint32_t>(i), spots[i], {});
    routed[i] = stranded.has_route(bodies[i], minds[i]) ? 1 : 0;
  });
  for (size_t i = 0; i < spots.size(); ++i) {
    prepare(world, group, bodies[i], minds[i], 0);
    if (routed[i] == 0) stranded.check(bodies[i], minds[i]);
  }
  stranded.refuse();
}

/// They are placed like the others, so that leaving them out moves nobody.
void leave_out(World& world, const Scenario& scenario, const std::vector<uint32_t>& first_ids) {
  std::vector<bool> omitted;
  for (size_t i = 0; i < world.groups.size(); ++i) {
    Group& group = world.groups[i];
    for (const uint64_t member : scenario.crowds[i].omit) {
      if (member == 0) throw InputError(group.place, "'omit' counts the members of " + group.label + " from 1");
      if (member > group.count) continue;  // the crowd has been scaled down
      omitted.resize(first_ids.back());
      omitted[group.omitted.emplace_back(first_ids[i] + member - 1)] = true;
    }
    std::ranges::sort(group.omitted);
  }
  if (omitted.empty()) return;
  State& start = world.start;
  std::erase_if(world.entrants, [&](const Entrant& entrant) { return omitted[entrant.mind.id]; });
  for (size_t i = 0; i < start.bodies.size(); ++i) start.bodies[i].shape |= omitted[start.minds[i].id] ? kGone : 0;
  start.drop_gone();
}

/// Adds up to `count` members of `group` in `area`, where they can reach their goal.
void add_newcomers(const World& world, State& state, const Group& group, const Region& area, uint64_t count) {
  const PlacementRequest request{area, group.traits.largest_radius(), count, combine(world.seed, state.arrivals.size()),
                                 [&](Point p) { return group.traits.can_leave(world.navigation, p); }};
  for (const Point spot : place(world.plan, world.walls().view(state.gates.data()), request, state.bodies)) {
    add_member(world, state, group.traits, static_cast<uint32_t>(state.arrivals.size()), spot);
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

std::vector<uint32_t> first_ids_of(const std::vector<Group>& groups) {
  std::vector<uint32_t> ids{0};
  ids.reserve(groups.size() + 1);
  for (const Group& group : groups) ids.push_back(ids.back() + static_cast<uint32_t>(group.count));
  return ids;
}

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

void add_member(const World& world, State& state, const Traits& traits, uint32_t id, Point p,
                const ListedPerson& listed) {
  const auto person = member(world, traits, id, p, listed);
  add(state, person);
  if (world.script.active())
    state.behaviour.conducts.push_back(world.script.conduct_for(traits, person.first, person.second));
}

Errand errand_for(const World& world, const Body& body, Point destination, Errand::Kind kind) {
  int32_t widest = world.visitors ? world.visitors->route_radii().back() : 0;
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
  const std::vector<uint32_t> first_ids = first_ids_of(world.groups);
  for (uint32_t i = 0; i < world.groups.size(); ++i) {
    const std::optional<Distribution>& sizes = scenario.crowds[i].groups;
    if (!sizes) continue;
    while (world.parties.size() < first_ids[i]) world.parties.push_back({static_cast<uint32_t>(world.parties.size())});
    std::ranges::copy(parties_for(*sizes, first_ids[i], world.groups[i].count, world.seed),
                      std::back_inserter(world.parties));
  }
  // Listed people stand where they are told, so the others make way for them.
  for (size_t i = 0; i < world.groups.size(); ++i) {
    if (!world.groups[i].area) add_listed(world, world.groups[i], scenario.crowds[i], first_ids[i]);
  }
  for (size_t i = 0; i < world.groups.size(); ++i) {
    const Crowd& crowd = scenario.crowds[i];
    if (const auto& area = world.groups[i].area)
      (crowd.inflows.empty() ? fill_area : add_source)(world, world.groups[i], *area, crowd, first_ids[i]);
  }
  std::ranges::stable_sort(world.entrants, {}, &Entrant::step);

  State& start = world.start;
  start.counters.slots = static_cast<uint32_t>(start.bodies.size());
  leave_out(world, scenario, first_ids);
  start.arrivals.resize(first_ids.back());
  start.exit_counts.resize(world.exits() + 1);
  if (!start.errands.by_id.empty()) start.errands.by_id.resize(first_ids.back());
  start.entry_steps.resize(world.entrants.size());
  if (!world.script.active()) return;
  start.behaviour.desks.resize(world.targets.all.size() + world.script.states().all().size());
  start.behaviour.roused.resize(world.start_steps.size());
  start.behaviour.customers.resize(world.targets.customers);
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
