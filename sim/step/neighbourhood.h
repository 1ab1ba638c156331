// These are the searches of the state machines. They read the neighbour grid of the walk, with everyone as they were
// before the step's move.
#pragma once
#include "sim/step/images.h"
#include "sim/step/tick_context.h"

namespace crowdsim {

/// This is another person as an observer finds them. `to` leads from the observer to them, in metres.
struct Neighbour {
  Body body;
  int32_t slot;
  uint32_t goal;
  Vec to;
  Point eye;  ///< It is the observer's position on the neighbour's side of a periodic boundary or a floor link.
};

/// This adds the other people to what one person knows.
struct Neighbourhood : TickContext {
  const SortedCrowd& crowd;
  const Mind* minds;  ///< They are in the order of `crowd`.
  int32_t slot;

  /// Calls visit(neighbour) for everyone else within `range` for whom a quick wanted(offset) holds, in any order.
  template <class Wanted, class Visit>
  CROWDSIM_HOST_DEVICE void for_each_neighbour(float range, const Wanted& wanted, const Visit& visit) const {
    for_each_image(view.boundary, view.floor_links.near(at()), at(), range, true, [&](const ImagePosition& image) {
      crowd.for_each_wanted(
          image.at, range,
          [&](int32_t other_slot, Point other) {
            const Vec to = other - image.at;
            return both(both(dot(to, to) < range * range, other_slot != slot), wanted(to));
          },
          [&](int32_t other_slot) {
            return Neighbour{crowd.bodies[other_slot], other_slot, minds[other_slot].goal, {}, {}};
          },
          [&](Neighbour other) {
            other.to = position_of(other.body) - image.at;
            other.eye = image.at;
            if (!is_gone(other.body) && image.shows(at(), other.body)) visit(other);
          });
    });
  }
  template <class Visit>
  CROWDSIM_HOST_DEVICE void for_each_neighbour(float range, const Visit& visit) const {
    for_each_neighbour(range, [](Vec /*to*/) { return true; }, visit);
  }

  /// Returns whether no periodic boundary or floor link lies between.
  [[nodiscard]] CROWDSIM_HOST_DEVICE bool is_direct(const Neighbour& other) const {
    return other.eye.x == body.x && other.eye.y == body.y;
  }
  /// Returns whether test(ray) holds for the line to a neighbour, on each side of any periodic boundary or floor link
  /// between.
  template <class Test>
  [[nodiscard]] CROWDSIM_HOST_DEVICE bool all_along(const Neighbour& other, const Test& test) const {
    const int32_t sides = is_direct(other) ? 1 : 2;
    for (int32_t side = 0; side < sides; ++side) {
      if (!test(side == 0 ? Segment{other.eye, position_of(other.body)} : Segment{at(), at() + other.to})) return false;
    }
    return true;
  }
  [[nodiscard]] CROWDSIM_HOST_DEVICE bool sees(const Neighbour& other) const {
    return all_along(other,
                     [&](Segment ray) { return clear_of_walls(view.walls, ray) && machine.hazard_field.clear(ray); });
  }

  [[nodiscard]] CROWDSIM_HOST_DEVICE uint32_t state_of(const Neighbour& other) const {
    return view.routes.goals[other.goal].state;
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
CROWDSIM_HOST_DEVICE float density_around(const Neighbourhood& context, float range) {
  const WallList list = context.view.walls.near(context.at());
  const bool open = range <= kWallReach && list.begin == list.end;
  int32_t people = 1;
  context.for_each_neighbour(range, [&](const Neighbour& other) {
    if (open || context.all_along(other, [&](Segment ray) { return clear_of_walls(context.view.walls, ray); }))
      ++people;
  });
  return to_float(people) / (3.14159265F * range * range);
}

CROWDSIM_HOST_DEVICE bool sees_enough(const Neighbourhood& context, Slice states, uint32_t enough, float range) {
  if (!context.in_use(states)) return false;
  uint32_t seen = 0;
  context.for_each_neighbour(range, [&](const Neighbour& other) {
    if (seen < enough && context.is_among(states, other) && context.sees(other)) ++seen;
  });
  return seen >= enough;
}

/// Returns the vector to the nearest person in sight who is in one of the states, or zero if there is none.
CROWDSIM_HOST_DEVICE Vec nearest_in(const Neighbourhood& context, Slice states, float range) {
  Vec best;
  uint64_t least = UINT64_MAX;
  if (!context.in_use(states)) return best;
  context.for_each_neighbour(range, [&](const Neighbour& other) {
    const uint64_t square = static_cast<uint64_t>(to_bits(dot(other.to, other.to))) << 32;
    if (square > least) return;
    const uint64_t key = square | context.minds[other.slot].id;
    if (key >= least || !context.is_among(states, other) || !context.sees(other)) return;
    least = key;
    best = other.to;
  });
  return best;
}

}  // namespace crowdsim
