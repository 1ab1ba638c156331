// This is the walk on the GPU. A warp takes a run of consecutive slots, several for each thread. It first packs those
// whose turn it is into its lanes and lets them decide, and then moves everyone. No warp waits for another.
#pragma once
#include "sim/cuda/stage_parts.h"
#include "sim/step/decide.h"
#include "sim/step/move.h"

namespace crowdsim::cuda {

// NOLINTBEGIN(modernize-avoid-c-arrays): std::array's members are host functions

/// This is the shared memory of a warp whose law takes turns.
struct DecisionSpace {
  static constexpr int kNoticed = 32;
  int32_t deciding[32 * kMostEach];  ///< It holds the slots of those who decide, and then their new Body::packed.
  int16_t noticed[kNoticed][32];
};

// NOLINTEND(modernize-avoid-c-arrays)

template <bool kStairs, class L>
class WarpWalker {
 public:
  __device__ __forceinline__ WarpWalker(const DeviceCrowd& device, const StepView& view, const L& law, WalkPlan plan)
      : device_(device), view_(view), law_(law), plan_(plan), crowd_(sorted(device, device.bodies)) {}

  /// Steps the people from slot `first` on. The whole warp must call it. Only a law that takes turns reads `space`.
  __device__ __forceinline__ void walk(int32_t first, DecisionSpace* space) const {
    if (first >= crowd_.count) return;
    first += lane_of_thread();
    uint32_t turns = 0;
    if constexpr (L::kTakesTurns) {
      turns = turns_among(first, plan_.each, crowd_.count,
                          [&](int32_t slot) { return decides(view_, device_.minds[slot], step_); });
      const int32_t count = pack_turns(first, plan_.each, turns, space->deciding);
#pragma unroll 1
      for (int32_t i = lane_of_thread(); i < count; i += 32) space->deciding[i] = decide(space->deciding[i], *space);
      __syncwarp();
    }
    float longest = 0;
    int32_t decided = 0;
#pragma unroll 1
    for (int32_t k = 0; k < plan_.each; ++k) {
      int32_t packed = 0;
      if constexpr (L::kTakesTurns) {
        const int32_t rank = next_rank(turns >> k & 1, decided);
        if ((turns >> k & 1) != 0) packed = space->deciding[rank];
      }
      if (first + 32 * k < crowd_.count) longest = fmaxf(longest, move(first + 32 * k, packed));
    }
    for (int apart = 16; apart > 0; apart /= 2) longest = fmaxf(longest, __shfl_xor_sync(kWholeWarp, longest, apart));
    if (lane_of_thread() == 0) device_.drift->note(longest);
    __syncwarp();
  }

 private:
  [[nodiscard]] __device__ __forceinline__ FloorLinkList links_near(Point p) const {
    return kStairs ? view_.floor_links.near(p) : FloorLinkList{};
  }

  /// Takes one person's turn, and returns their new Body::packed. The neighbours are listed first, so that the warp
  /// runs the law less often. One who does not fit the list is met at once.
  __device__ __forceinline__ int32_t decide(int32_t slot, DecisionSpace& space) const {
    const Body body = crowd_.bodies[slot];
    const Mind mind = device_.minds[slot];
    const Point p = position_of(body);
    const FloorLinkList floor_links = links_near(p);
    const AgentInput agent = sense(view_, body, mind, floor_links, step_, kStepsPerTurn);
    OpenTurn<L> turn = begin_turn(view_, law_, crowd_, body, mind.id, agent, floor_links);
    const auto interact = [&](int32_t other_slot) {
      const Body other = crowd_.bodies[other_slot];
      law_.interact(turn.self, offset_to(other, p.x, p.y), other, turn.sums);
    };
    int16_t* const list = &space.noticed[0][lane_of_thread()];
    int16_t* top = list;
    crowd_.for_each_near(p, law_.range(), [&](int32_t other) {
      const Body candidate = crowd_.bodies[other];
      if (!law_.notices(turn.self, offset_to(candidate, p.x, p.y), candidate) || other == slot) return;
      if (top == list + 32 * DecisionSpace::kNoticed || static_cast<int16_t>(other - slot) != other - slot)
        return interact(other);
      *top = static_cast<int16_t>(other - slot);
      top += 32;
    });
#pragma unroll 1
    while (top != list) interact(slot + *(top -= 32));
    turn.intent.target = packed_target(law_, turn.self, turn.sums);
    device_.minds[slot].intent = turn.intent;
    return turn.packed;
  }

  /// Moves one person, and returns their move_square(), or 0 if they are gone. `decided` is 0 unless they had a turn.
  __device__ __forceinline__ float move(int32_t slot, int32_t decided) const {
    const Body body = crowd_.bodies[slot];
    const Mind mind = device_.minds[slot];
    const PackedLists lists = device_.lists();
    const bool listed = lists.words > 0 && drift_.lists_hold();
    const Point p = position_of(body);
    const float range = law_.contact_range(radius_of(body) + crowd_.widest);
    if (plan_.makes_lists) lists.make(crowd_, slot, p, range + drift_.skin);
    const ListWord list = listed ? lists.first[slot] : ListWord{};
    if (is_gone(body)) {
      device_.other_bodies[slot] = body;
      return 0;
    }

    Drive<float> drive;
    uint8_t flags = mind.intent.flags;
    if constexpr (L::kTakesTurns) {
      drive = held_drive<int32_t>(mind.intent.target, mind.intent.speed, decided != 0 ? decided : body.packed);
    } else {
      const AgentInput agent = sense(view_, body, mind, links_near(p), step_, 1);
      drive = fresh_drive(body, agent);
      flags = surroundings_of(view_, law_, agent, links_near(p), p);
    }
    Push<float> push{};
    const auto contact = [&](int32_t other_slot) {
      const Body other = crowd_.bodies[other_slot];
      law_.contact(body, drive, offset_to(other, p.x, p.y), other, push);
    };
    if (!listed || !lists.for_each(slot, list, contact)) crowd_.for_each_near(p, range, contact);

    Body moved;
    if ((flags & Intent::kInTheOpen) != 0) {
      moved = move_in_the_open(law_, body, drive, push, dither_of(view_.seed, to_signed(mind.id), step_));
    } else {
      // The walls are found anew, since they would take many registers through the loop over the contacts.
      moved =
          move_with_care(view_, law_, crowd_, body, device_.minds[slot], drive,
                         {near_walls(view_.walls, p), links_near(p), (flags & Intent::kNearAnExit) != 0}, push, step_);
    }
    device_.other_bodies[slot] = moved;
    if (plan_.counts) count_in(device_, slot, moved);
    return is_gone(moved) ? 0 : move_square(body, moved);
  }

  const DeviceCrowd& device_;
  const StepView& view_;
  const L& law_;
  WalkPlan plan_;
  SortedCrowd crowd_;
  uint32_t step_ = device_.counters->step;
  Drift drift_ = {0, device_.drift->total, device_.drift->skin};
};

}  // namespace crowdsim::cuda
