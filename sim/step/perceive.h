// This is what a person perceives in a tick. Everyone perceives the crowd as it was sorted for the last step, so
// nobody's thinking depends on another's in the same tick.
#pragma once
#include "sim/behaviour/tables.h"
#include "sim/step/walk.h"

namespace crowdsim {

/// Maps random bits to a fraction in [0, 1).
CROWDSIM_HOST_DEVICE float random_fraction(uint32_t random_bits) {
  return to_float(static_cast<int32_t>(random_bits >> 8)) * 0x1p-24F;
}

/// This is another person as an observer finds them. `to` leads from the observer to them, in metres.
struct Neighbour {
  const Body& body;
  Vec to;
  Point eye;  ///< It is the observer's position on the neighbour's side of a periodic boundary or a floor link.
};

/// This is all that one person reads and writes during a tick.
struct TickContext {
  const StateMachineView& machine;
  const StepView& view;
  const SortedCrowd& crowd;
  const Mind* minds;  ///< They are in the order of `crowd`.
  int32_t slot;
  Body body;
  uint32_t id;
  Group group;
  BehaviourRecord& record;

  [[nodiscard]] CROWDSIM_HOST_DEVICE Point at() const { return position_of(body); }
  [[nodiscard]] CROWDSIM_HOST_DEVICE const StateDef& current_state() const { return machine.state_defs[record.state]; }
  /// Returns random bits that are new in each tick.
  [[nodiscard]] CROWDSIM_HOST_DEVICE uint32_t random_per_tick(uint32_t what) const {
    return machine.random_bits(id, machine.tick, what);
  }
  /// Returns random bits that stay the same throughout a stay in a state, and for all the members of a group.
  [[nodiscard]] CROWDSIM_HOST_DEVICE uint32_t random_per_state(uint32_t what) const {
    return machine.random_bits(group.first, group.size > 1 ? record.visits : record.since << 8 | record.visits, ~what);
  }

  [[nodiscard]] CROWDSIM_HOST_DEVICE bool has_way_to(Point p) const { return clear_of_walls(view.walls, {at(), p}); }
  [[nodiscard]] CROWDSIM_HOST_DEVICE bool on_own_sheet(Point p) const {
    return view.atlas.index(p) == view.atlas.index(at());
  }

  /// Calls visit(neighbour) for everyone else within `range`, in any order.
  template <class Visit>
  CROWDSIM_HOST_DEVICE void for_each_neighbour(float range, const Visit& visit) const {
    const auto look = [&](const ImagePosition& image) {
      crowd.for_each_within(image.at, range, [&](const Body& other) {
        if (&other != crowd.bodies + slot && image.shows(at(), other))
          visit(Neighbour{other, position_of(other) - image.at, image.at});
      });
    };
    look(ImagePosition{at(), nullptr});
    for_each_image(view.boundary, view.floor_links.near(at()), at(), range, look);
  }

  /// Returns whether test(ray) holds for the line to a neighbour, on each side of any periodic boundary or floor link
  /// between.
  template <class Test>
  [[nodiscard]] CROWDSIM_HOST_DEVICE bool all_along(const Neighbour& other, const Test& test) const {
    const int32_t sides = other.eye.x == body.x && other.eye.y == body.y ? 1 : 2;
    for (int32_t side = 0; side < sides; ++side) {
      if (!test(side == 0 ? Segment{other.eye, position_of(other.body)} : Segment{at(), at() + other.to})) return false;
    }
    return true;
  }
  [[nodiscard]] CROWDSIM_HOST_DEVICE bool sees(const Neighbour& other) const {
    return all_along(other,
                     [&](Segment ray) { return clear_of_walls(view.walls, ray) && machine.hazard_field.clear(ray); });
  }

  [[nodiscard]] CROWDSIM_HOST_DEVICE const Mind& mind_of(const Neighbour& other) const {
    return minds[&other.body - crowd.bodies];
  }
  [[nodiscard]] CROWDSIM_HOST_DEVICE uint32_t state_of(const Neighbour& other) const {
    return view.routes.goals[mind_of(other).goal].state;
  }
  [[nodiscard]] CROWDSIM_HOST_DEVICE bool is_among(Slice states, const Neighbour& other) const {
    const uint32_t state = state_of(other);
    for (uint32_t i = states.first; i < states.end(); ++i) {
      if (machine.choices[i].index == state) return true;
    }
    return false;
  }
  /// Returns false only if nobody is in any of the states.
  [[nodiscard]] CROWDSIM_HOST_DEVICE bool in_use(Slice states) const {
    for (uint32_t i = states.first; i < states.end(); ++i) {
      if (atomic_load(machine.last_used + machine.choices[i].index) >= machine.tick - 1) return true;
    }
    return false;
  }
};

/// Returns the people per m^2 in a disc round a person. It counts that person, and nobody who is behind a wall.
CROWDSIM_HOST_DEVICE float density_around(const TickContext& context, float range) {
  const WallList list = context.view.walls.near(context.at());
  const bool open = range <= kWallReach && list.begin == list.end;
  int32_t people = 1;
  context.for_each_neighbour(range, [&](const Neighbour& other) {
    if (open || context.all_along(other, [&](Segment ray) { return clear_of_walls(context.view.walls, ray); }))
      ++people;
  });
  return to_float(people) / (3.14159265F * range * range);
}

CROWDSIM_HOST_DEVICE bool sees_enough(const TickContext& context, Slice states, uint32_t enough, float range) {
  if (!context.in_use(states)) return false;
  uint32_t seen = 0;
  context.for_each_neighbour(range, [&](const Neighbour& other) {
    if (seen < enough && context.is_among(states, other) && context.sees(other)) ++seen;
  });
  return seen >= enough;
}

/// Returns the vector to the nearest person in sight who is in one of the states, or zero if there is none.
CROWDSIM_HOST_DEVICE Vec nearest_in(const TickContext& context, Slice states, float range) {
  Vec best;
  uint64_t least = UINT64_MAX;
  if (!context.in_use(states)) return best;
  context.for_each_neighbour(range, [&](const Neighbour& other) {
    const uint64_t key = static_cast<uint64_t>(to_bits(dot(other.to, other.to))) << 32 | context.mind_of(other).id;
    if (key >= least || !context.is_among(states, other) || !context.sees(other)) return;
    least = key;
    best = other.to;
  });
  return best;
}

/// People take a few glances in each tick, so what fills more of their view is noticed sooner.
inline constexpr uint32_t kGlances = 4;

CROWDSIM_HOST_DEVICE bool sees_target(const TickContext& context, const Target& target, float range) {
  for (uint32_t glance = 0; glance < kGlances; ++glance) {
    const Point spot =
        context.machine
            .spots[target.spots.first + high_product(context.random_per_tick(100 + glance), target.spots.count)];
    if (length(spot - context.at()) <= range && context.on_own_sheet(spot) && context.has_way_to(spot) &&
        context.machine.hazard_field.clear({context.at(), spot}))
      return true;
  }
  return false;
}

/// Returns whether a person notices a hazard. Some glances go to cells that it has reached, which finds a small hazard.
/// The others go anywhere, which finds the near edge of a large one.
CROWDSIM_HOST_DEVICE bool sees_hazard(const TickContext& context, const HazardView& hazard, float range) {
  const HazardField& hazard_field = context.machine.hazard_field;
  const Point p = context.at();
  if (!hazard.near(p, p, range)) return false;
  if (hazard_field.strength(hazard, p) > 0) return true;
  for (uint32_t glance = 0; glance < 3 * kGlances; ++glance) {
    const uint32_t random_bits = context.random_per_tick(100 + glance);
    Point spot;
    if (glance < kGlances) {
      const Point cell = hazard_field.grid.coordinates(hazard.cells[high_product(random_bits, hazard.reached)]);
      spot = hazard_field.tiles.centre(cell.x, cell.y);
    } else {
      spot = p + unit(unpack_pair(static_cast<int32_t>(random_bits))) *
                     (minimum(range, 60.F) * random_fraction(scramble32(random_bits)));
    }
    if (length(spot - p) <= range && hazard_field.strength(hazard, spot) > 0 && context.on_own_sheet(spot) &&
        context.has_way_to(spot))
      return true;
  }
  return false;
}

}  // namespace crowdsim
