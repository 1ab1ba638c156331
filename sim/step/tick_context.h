// This is what a person knows of themselves and of the plan during a tick of their state machine.
#pragma once
#include "sim/behaviour/tables.h"
#include "sim/step/sense.h"

namespace crowdsim {

/// This is all that one person reads and writes during a tick.
struct TickContext {
  const StateMachineView& machine;
  const StepView& view;
  Body body;  ///< It is as it was before the last move.
  uint32_t id;
  Group group;
  BehaviourRecord& record;
  uint32_t twin_offset = 0;  ///< It is RouteView::twins for someone who is unaware of shut doors, and otherwise 0.

  [[nodiscard]] CROWDSIM_HOST_DEVICE Point at() const { return position_of(body); }
  [[nodiscard]] CROWDSIM_HOST_DEVICE const StateDef& current_state() const { return machine.state_defs[record.state]; }
  [[nodiscard]] CROWDSIM_HOST_DEVICE const Target& target() const { return machine.targets[record.target]; }
  /// Returns a goal as this person knows it.
  [[nodiscard]] CROWDSIM_HOST_DEVICE const Goal& goal(uint32_t index) const {
    return view.routes.goals[index + twin_offset];
  }
  /// Returns true in one tick of every `ticks`, which differs between people.
  [[nodiscard]] CROWDSIM_HOST_DEVICE bool once_in(uint32_t ticks) const { return (machine.tick + id) % ticks == 0; }
  /// Returns random bits that are new in each tick.
  [[nodiscard]] CROWDSIM_HOST_DEVICE uint32_t random_per_tick(uint32_t what) const {
    return machine.random_bits(id, machine.tick, what);
  }
  /// Returns random bits that stay the same throughout a stay in a state, and for all the members of a group.
  [[nodiscard]] CROWDSIM_HOST_DEVICE uint32_t random_per_state(uint32_t what) const {
    return machine.random_bits(group.first, group.size > 1 ? record.visits : record.since << 8 | record.visits, ~what);
  }

  [[nodiscard]] CROWDSIM_HOST_DEVICE bool has_way_to(Point p) const { return clear_of_walls(view.walls, {at(), p}); }
  /// Returns whether `p` is on the same sheet, and the straight way there leads through no slit.
  [[nodiscard]] CROWDSIM_HOST_DEVICE bool has_room_to(Point p) const {
    constexpr float kHalfWidth = 0.085F;  // It is less than kWallSkin.
    const Vec side = left_of(unit(p - at())) * kHalfWidth;
    bool clear = on_own_sheet(p);
    CROWDSIM_NO_UNROLL
    for (int32_t i = -1; clear && i <= 1; ++i)
      clear = clear_of_walls(view.walls, {at() + side * to_float(i), p + side * to_float(i)});
    return clear;
  }
  [[nodiscard]] CROWDSIM_HOST_DEVICE bool on_own_sheet(Point p) const {
    return view.atlas.index(p) == view.atlas.index(at());
  }
};

/// Returns whether chance and the time in the state allow transition number `number` in this tick.
CROWDSIM_HOST_DEVICE bool is_timely(const TickContext& context, const TransitionDef& transition, uint32_t number,
                                    uint32_t least_ticks) {
  const StateMachineView& machine = context.machine;
  return machine.tick - context.record.since >= least_ticks &&
         (transition.chance == kNone ||
          machine.random_bits(context.group.first, machine.tick, 1000 + number) <= transition.chance);
}

/// Returns the ticks that must pass in the state before transition number `number` can fire.
CROWDSIM_HOST_DEVICE uint32_t least_ticks_for(const TickContext& context, const TransitionDef& transition,
                                              uint32_t number) {
  return transition.after == kNone ? 0
                                   : context.machine.ticks(transition.after, context.random_per_state(1000 + number));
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
