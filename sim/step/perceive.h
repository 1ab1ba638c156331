// What a person notices in a tick. Everyone perceives the crowd as it was sorted for the last step, so nobody's
// thinking depends on another's in the same tick.
#pragma once
#include "sim/behaviour/tables.h"
#include "sim/step/walk.h"

namespace crowdsim {

/// In [0, 1).
CROWDSIM_SHARED float share_of(uint32_t lot) { return to_float(static_cast<int32_t>(lot >> 8)) * 0x1p-24F; }

struct Neighbour {
  const Body& body;
  Vec to;
  Point eye;  ///< The observer, on the neighbour's side of a seam or a join.
};

/// One person, while they think.
struct Actor {
  const ScriptView& script;
  const StepView& view;
  const SortedCrowd& crowd;
  const Mind* minds;  ///< Of `crowd`.
  int32_t slot;
  Body body;
  uint32_t id;
  Party party;
  Conduct& conduct;

  [[nodiscard]] CROWDSIM_SHARED Point at() const { return position_of(body); }
  [[nodiscard]] CROWDSIM_SHARED const Role& role() const { return script.roles[conduct.state]; }
  /// New in each tick.
  [[nodiscard]] CROWDSIM_SHARED uint32_t whim(uint32_t what) const { return script.lot(id, script.tick, what); }
  /// The same throughout a stay in a state, and for the whole of a group.
  [[nodiscard]] CROWDSIM_SHARED uint32_t fate(uint32_t what) const {
    return script.lot(party.first, party.size > 1 ? conduct.visits : conduct.since << 8 | conduct.visits, ~what);
  }

  [[nodiscard]] CROWDSIM_SHARED bool has_way_to(Point p) const { return clear_of_walls(view.walls, {at(), p}); }
  [[nodiscard]] CROWDSIM_SHARED bool on_own_sheet(Point p) const {
    return view.sheets.index(p) == view.sheets.index(at());
  }

  /// Calls visit(neighbour) for everyone else within `range`, in any order.
  template <class Visit>
  CROWDSIM_SHARED void for_each_neighbour(float range, const Visit& visit) const {
    const auto look = [&](const Image& image) {
      crowd.for_each_within(image.at, range, [&](const Body& other) {
        if (&other != crowd.bodies + slot && image.shows(at(), other))
          visit(Neighbour{other, position_of(other) - image.at, image.at});
      });
    };
    look(Image{at(), nullptr});
    for_each_image(view.seam, view.joins.near(at()), at(), range, look);
  }

  /// Whether test(ray) holds for the way to them, on each side of any seam or join between.
  template <class Test>
  [[nodiscard]] CROWDSIM_SHARED bool all_along(const Neighbour& other, const Test& test) const {
    const int32_t sides = other.eye.x == body.x && other.eye.y == body.y ? 1 : 2;
    for (int32_t side = 0; side < sides; ++side) {
      if (!test(side == 0 ? Segment{other.eye, position_of(other.body)} : Segment{at(), at() + other.to})) return false;
    }
    return true;
  }
  [[nodiscard]] CROWDSIM_SHARED bool sees(const Neighbour& other) const {
    return all_along(other, [&](Segment ray) { return clear_of_walls(view.walls, ray) && script.haze.clear(ray); });
  }

  [[nodiscard]] CROWDSIM_SHARED const Mind& mind_of(const Neighbour& other) const {
    return minds[&other.body - crowd.bodies];
  }
  [[nodiscard]] CROWDSIM_SHARED uint32_t state_of(const Neighbour& other) const {
    return view.routes.goals[mind_of(other).goal].state;
  }
  [[nodiscard]] CROWDSIM_SHARED bool is_among(Slice states, const Neighbour& other) const {
    const uint32_t state = state_of(other);
    for (uint32_t i = states.first; i < states.end(); ++i) {
      if (script.picks[i].index == state) return true;
    }
    return false;
  }
  /// False only if nobody is in any of them.
  [[nodiscard]] CROWDSIM_SHARED bool in_use(Slice states) const {
    for (uint32_t i = states.first; i < states.end(); ++i) {
      if (atomic_load(script.last_used + script.picks[i].index) >= script.tick - 1) return true;
    }
    return false;
  }
};

/// People per m^2 in a disc, the actor included and those behind walls not.
CROWDSIM_SHARED float density_round(const Actor& actor, float range) {
  const WallList list = actor.view.walls.near(actor.at());
  const bool open = range <= kWallReach && list.begin == list.end;
  int32_t people = 1;
  actor.for_each_neighbour(range, [&](const Neighbour& other) {
    if (open || actor.all_along(other, [&](Segment ray) { return clear_of_walls(actor.view.walls, ray); })) ++people;
  });
  return to_float(people) / (3.14159265F * range * range);
}

CROWDSIM_SHARED bool sees_enough(const Actor& actor, Slice states, uint32_t enough, float range) {
  if (!actor.in_use(states)) return false;
  uint32_t seen = 0;
  actor.for_each_neighbour(range, [&](const Neighbour& other) {
    if (seen < enough && actor.is_among(states, other) && actor.sees(other)) ++seen;
  });
  return seen >= enough;
}

/// The way to the nearest in sight who is in one of the states; zero if there is none.
CROWDSIM_SHARED Vec nearest_in(const Actor& actor, Slice states, float range) {
  Vec best;
  uint64_t least = UINT64_MAX;
  if (!actor.in_use(states)) return best;
  actor.for_each_neighbour(range, [&](const Neighbour& other) {
    const uint64_t key = static_cast<uint64_t>(to_bits(dot(other.to, other.to))) << 32 | actor.mind_of(other).id;
    if (key >= least || !actor.is_among(states, other) || !actor.sees(other)) return;
    least = key;
    best = other.to;
  });
  return best;
}

/// People take a few glances in each tick, so what fills more of their view is noticed sooner.
inline constexpr uint32_t kGlances = 4;

CROWDSIM_SHARED bool sees_target(const Actor& actor, const Target& target, float range) {
  for (uint32_t glance = 0; glance < kGlances; ++glance) {
    const Point spot =
        actor.script.spots[target.spots.first + high_product(actor.whim(100 + glance), target.spots.count)];
    if (length(spot - actor.at()) <= range && actor.on_own_sheet(spot) && actor.has_way_to(spot) &&
        actor.script.haze.clear({actor.at(), spot}))
      return true;
  }
  return false;
}

/// Some glances go to cells that it has reached, which finds a small one; the others go anywhere, which finds the near
/// edge of a large one.
CROWDSIM_SHARED bool sees_hazard(const Actor& actor, const HazardView& hazard, float range) {
  const Haze& haze = actor.script.haze;
  const Point p = actor.at();
  if (!hazard.near(p, p, range)) return false;
  if (haze.strength(hazard, p) > 0) return true;
  for (uint32_t glance = 0; glance < 3 * kGlances; ++glance) {
    const uint32_t lot = actor.whim(100 + glance);
    Point spot;
    if (glance < kGlances) {
      const Point cell = haze.grid.coordinates(hazard.cells[high_product(lot, hazard.reached)]);
      spot = haze.tiles.centre(cell.x, cell.y);
    } else {
      spot = p + unit(unpack_pair(static_cast<int32_t>(lot))) * (lesser(range, 60.F) * share_of(scramble32(lot)));
    }
    if (length(spot - p) <= range && haze.strength(hazard, spot) > 0 && actor.on_own_sheet(spot) &&
        actor.has_way_to(spot))
      return true;
  }
  return false;
}

}  // namespace crowdsim
