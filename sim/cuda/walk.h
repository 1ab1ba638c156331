// This is the walk on the GPU, in two passes. Those whose turn it is decide, and then everyone moves.
#pragma once
#include "sim/cuda/stage_parts.h"
#include "sim/step/decide.h"
#include "sim/step/move.h"

namespace crowdsim::cuda {

/// A plan without stairs has kernels of its own, which spend no register on them.
template <bool kStairs>
__device__ __forceinline__ FloorLinkList links_near(const StepView& view, Point p) {
  return kStairs ? view.floor_links.near(p) : FloorLinkList{};
}

/// Takes the turns among `each` slots for each thread, from slot `first` on. The whole warp must call it.
template <bool kStairs, class L>
__device__ __forceinline__ void decide_in_warp(const DeviceCrowd& device, const StepView& view, const L& law,
                                               int32_t first, int32_t each, TurnSlots& space) {
  const SortedCrowd crowd = sorted(device, device.bodies);
  const uint32_t step = device.counters->step;
  if (first >= crowd.count) return;
  // Without a caller's steering the test has no branch, so its loads overlap.
  const uint32_t own =
      view.desired_velocities == nullptr
          ? turns_among(crowd, first, each, [&](int32_t slot) { return has_turn(device.minds[slot], step); })
          : turns_among(crowd, first, each, [&](int32_t slot) { return decides(view, device.minds[slot], step); });
  for_each_turn(first, each, own, space, device.decided, [&](int32_t slot) {
    const Body body = crowd.bodies[slot];
    const Mind mind = device.minds[slot];
    const Point p = position_of(body);
    const FloorLinkList floor_links = links_near<kStairs>(view, p);
    OpenTurn<L> turn = begin_turn(view, law, crowd, body, mind.id,
                                  sense(view, body, mind, floor_links, step, kStepsPerTurn), floor_links);
    device.cell_offsets[slot] = to_unsigned(turn.packed);
    device.minds[slot].intent = turn.intent;
    const FieldOfView seen = law.field_of_view(turn.self);
    crowd.for_each_wanted(
        p + seen.centre, search_range(seen),
        [&](int32_t other_slot, Point at) { return both(is_in(seen, offset_to(at, p)), other_slot != slot); },
        [&](int32_t other_slot) { return crowd.bodies[other_slot]; },
        [&](const Body& other) { law.interact(turn.self, offset_to(other, p.x, p.y), other, turn.sums); });
    device.minds[slot].intent.target = packed_target(law, turn.self, turn.sums);
    device.minds[slot].intent.pressure = static_cast<uint8_t>(packed_pressure(law, turn.self, turn.sums));
  });
}

/// This is what someone's move starts from.
struct Mover {
  Body body;
  Drive<float> drive;
  uint32_t id;
  uint8_t flags;  ///< These are Intent::flags.
};

/// Returns false for a vacant slot, whose move is then done.
template <bool kStairs, class L>
__device__ __forceinline__ bool begin_move(const DeviceCrowd& device, const StepView& view, const L& law, int32_t slot,
                                           Mover& mover) {
  const Body body = device.bodies[slot];
  // The compiler would load the fields one by one.
  const auto mind = __builtin_bit_cast(Mind, __ldca(reinterpret_cast<const uint4*>(device.minds + slot)));
  const bool decided = L::kTakesTurns && (device.decided[to_unsigned(slot) / 32] >> (slot & 31) & 1) != 0;
  const int32_t packed = decided ? to_signed(device.cell_offsets[slot]) : body.packed;
  if (is_vacant(body)) {
    device.other_bodies[slot] = body;
    return false;
  }
  if constexpr (L::kTakesTurns) {
    mover = {body, held_drive<int32_t>(mind.intent.target, mind.intent.speed, mind.intent.pressure, packed), mind.id,
             mind.intent.flags};
  } else {
    const FloorLinkList floor_links = links_near<kStairs>(view, position_of(body));
    const AgentInput agent = sense(view, body, mind, floor_links, device.counters->step, 1);
    mover = {body, fresh_drive(body, agent), mind.id,
             surroundings_of(view, law, agent, floor_links, position_of(body))};
  }
  return true;
}

/// Stores a moved body, and counts it if the next step sorts. It returns the move_square(), or 0 if the slot is now
/// vacant.
__device__ __forceinline__ float end_move(const DeviceCrowd& device, int32_t slot, const Body& body, const Body& moved,
                                          bool counts) {
  device.other_bodies[slot] = moved;
  if (counts) count_in(device, slot, moved);
  return is_vacant(moved) ? 0 : move_square(body, moved);
}

template <class L>
__device__ __forceinline__ Body moved_in_the_open(const DeviceCrowd& device, const StepView& view, const L& law,
                                                  const Mover& mover, const Push<float>& push) {
  return move_in_the_open(law, mover.body, mover.drive, push,
                          dither_of(view.seed, to_signed(mover.id), device.counters->step));
}

/// Finishes anyone's move. If it `searches`, it finds the contacts in the grid and adds them to `push`.
template <bool kStairs, class L>
__device__ __forceinline__ float finish_move(const DeviceCrowd& device, const StepView& view, const L& law,
                                             int32_t slot, const Mover& mover, bool searches, Push<float> push,
                                             bool counts) {
  const SortedCrowd crowd = sorted(device, device.bodies);
  const Point p = position_of(mover.body);
  const float range = law.contact_range(radius_of(mover.body) + device.widest);
  if (searches) {
    crowd.for_each_wanted(
        p, range,
        [&](int32_t other_slot, Point at) {
          return both(offset_to(at, p).square < square_of(range), other_slot != slot);
        },
        [&](int32_t other_slot) { return crowd.bodies[other_slot]; },
        [&](const Body& other) { law.contact(mover.body, mover.drive, offset_to(other, p.x, p.y), other, push); });
  }
  const Body moved = (mover.flags & Intent::kInTheOpen) != 0
                         ? moved_in_the_open(device, view, law, mover, push)
                         : move_with_care(view, law, crowd, mover.body, device.minds[slot], mover.drive,
                                          {near_walls(view.walls, p), links_near<kStairs>(view, p),
                                           (mover.flags & Intent::kNearAnExit) != 0},
                                          push, device.counters->step);
  return end_move(device, slot, mover.body, moved, counts);
}

/// Moves one person of a crowd that is sorted in every step.
template <class L>
__device__ __forceinline__ void move_by_search(const DeviceCrowd& device, const StepView& view, const L& law,
                                               int32_t slot) {
  if (Mover mover; begin_move<true>(device, view, law, slot, mover))
    finish_move<true>(device, view, law, slot, mover, true, {}, true);
}

/// Notes the longest move among the threads that call it together.
__device__ __forceinline__ void note_move(const DeviceCrowd& device, float square) {
  namespace cg = cooperative_groups;
  const cg::coalesced_group together = cg::coalesced_threads();
  const uint32_t longest = cg::reduce(together, to_unsigned(to_bits(square)), cg::greater<uint32_t>());
  if (together.thread_rank() == 0) device.drift->note(from_bits(to_signed(longest)));
}

/// This is a call, and the last thing that a thread does, so that the common path keeps its values in registers.
template <class L>
__device__ __noinline__ void finish_move_slowly(const DeviceCrowd& device, const StepView& view, const L& law,
                                                int32_t slot, Drive<float> drive, uint8_t flags, bool searches,
                                                Push<float> push, bool counts) {
  const Mover mover{device.bodies[slot], drive, device.minds[slot].id, flags};
  note_move(device, finish_move<false>(device, view, law, slot, mover, searches, push, counts));
}

/// Moves one person whose neighbour list begins with `list`.
template <class L>
__device__ __forceinline__ void move_by_list(const DeviceCrowd& device, const StepView& view, const L& law,
                                             int32_t slot, ListWord list, bool counts) {
  const bool lists_hold = device.drift->lists_hold();
  Mover mover;
  if (!begin_move<false>(device, view, law, slot, mover)) return;
  Push<float> push{};
  const bool listed = lists_hold && device.lists().for_each<L::kTakesTurns>(slot, list, [&](int32_t other_slot) {
    const Body other = device.bodies[other_slot];
    law.contact(mover.body, mover.drive, offset_to(other, mover.body.x, mover.body.y), other, push);
  });
  if (!listed || (mover.flags & Intent::kInTheOpen) == 0)
    return finish_move_slowly(device, view, law, slot, mover.drive, mover.flags, !listed, push, counts);
  note_move(device, end_move(device, slot, mover.body, moved_in_the_open(device, view, law, mover, push), counts));
}

}  // namespace crowdsim::cuda
