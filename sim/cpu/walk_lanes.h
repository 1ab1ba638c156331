// This is the CPU's walk. A SIMD lane holds a person, and each lane goes through its own neighbour list. People in the
// open are moved in vectors too. Only decisions, and those near walls, take scalar work.
#pragma once
#include <new>

#include "sim/cpu/lane_lists.h"
#include "sim/step/decide.h"
#include "sim/step/drift.h"
#include "sim/step/move.h"

namespace crowdsim {

// NOLINTBEGIN(modernize-avoid-c-arrays): std::array's members are not force-inlined

template <class Lanes, class L>
class BatchWalker {
 public:
  using F = Lanes::Number;
  using I = IntOf<F>;
  static constexpr int kLanes = Lanes::kCount;

  CROWDSIM_HOST_DEVICE BatchWalker(const WalkBatch& batch, const L& law)
      : batch_(batch), law_(law), crowd_(batch.crowd) {}

  CROWDSIM_HOST_DEVICE float walk() {
    if (batch_.makes_lists) list_contacts();
    if constexpr (L::kTakesTurns) decide_all();
    const int32_t* rows = batch_.lists.contacts.slots;
    const int32_t* row_count = batch_.lists.rows;
    for (int32_t first = batch_.begin; first < batch_.end; first += kLanes, ++row_count) {
      move(first, rows, *row_count);
      rows += static_cast<ptrdiff_t>(*row_count) * kLanes;
    }
    Transposed<Lanes, float> each;
    each.put_all(longest_in_lanes_);
    for (int lane = 0; lane < kLanes; ++lane) longest_ = maximum(longest_, each.get(lane));
    return longest_;
  }

 private:
  /// Returns the lane in which Lanes::load() puts one of kLanes consecutive people.
  CROWDSIM_HOST_DEVICE static int lane_of(int person) {
    constexpr int kBlocks = kLanes < 4 ? 1 : kLanes / 4;
    return person % kBlocks * 4 + person / kBlocks;
  }

  CROWDSIM_HOST_DEVICE void list_contacts() {
    size_t start = 0;
    int32_t* row_count = batch_.lists.rows;
    for (int32_t first = batch_.begin; first < batch_.end; first += kLanes, ++row_count) {
      ListWriter<Lanes> writer(batch_.lists.contacts, start, slots_from<Lanes>(first));
      for (int32_t slot = first; slot < minimum(first + kLanes, batch_.end); ++slot) {
        const float range = law_.contact_range(radius_of(crowd_.bodies[slot]) + crowd_.widest) + batch_.skin;
        writer.list(lane_of(slot - first), crowd_, slot, position_of(crowd_.bodies[slot]), range,
                    [&](const Offset<F>& to) { return to.square < F(square_of(range)); });
      }
      *row_count = writer.rows();
      start += static_cast<size_t>(writer.rows()) * kLanes;
    }
  }

  CROWDSIM_HOST_DEVICE void decide_all() {
    int32_t deciding[kWalkBatch + kLanes];
    int count = 0;
    for (int32_t slot = batch_.begin; slot < batch_.end; ++slot) {
      deciding[count] = slot;
      count += decides(batch_.view, batch_.minds[slot], batch_.step) ? 1 : 0;
    }
    for (int spare = 0; spare < kLanes; ++spare) deciding[count + spare] = batch_.begin;
    memset(changes_, 0, static_cast<size_t>(batch_.end - batch_.begin + kLanes) * sizeof(int32_t));
    for (int done = 0; done < count; done += kLanes) decide(deciding + done, minimum(count - done, kLanes));
  }

  /// Takes the turns of `count` people. Short loops over all of them let the processor overlap their work.
  CROWDSIM_HOST_DEVICE void decide(const int32_t* slots, int count) {
    OpenTurn<L> turns[kLanes];
    Transposed<Lanes, typename L::template Self<float>> selves;
    Transposed<Lanes, typename L::template Sums<float>> first_sums;
    for (int lane = 0; lane < count; ++lane) sense_in(lane, slots[lane], kStepsPerTurn);
    for (int lane = 0; lane < count; ++lane) {
      new (turns + lane) OpenTurn<L>(begin_turn(batch_.view, law_, crowd_, crowd_.bodies[slots[lane]],
                                                batch_.minds[slots[lane]].id, agents_[lane], floor_links_[lane]));
    }
    // Spare lanes repeat the last person's work, which nobody reads.
    for (int lane = 0; lane < kLanes; ++lane) {
      selves.put(lane, turns[minimum(lane, count - 1)].self);
      first_sums.put(lane, turns[minimum(lane, count - 1)].sums);
    }
    ListWriter<Lanes> writer(batch_.lists.noticed, 0, lanes_of<Lanes>([&](int lane) { return slots[lane]; }));
    for (int lane = 0; lane < count; ++lane) {
      const FieldOfView seen = law_.field_of_view(turns[lane].self);
      writer.list(lane, crowd_, slots[lane], position_of(crowd_.bodies[slots[lane]]) + seen.centre, search_range(seen),
                  [&](const Offset<F>& to) { return is_in(seen, to); });
    }

    const BodyOf<I> own = Lanes::gather(crowd_.bodies, slots);
    const auto self = selves.template all<typename L::template Self<F>>();
    auto sums = first_sums.template all<typename L::template Sums<F>>();
    for (ptrdiff_t row = 0; row < writer.rows(); ++row) {
      const BodyOf<I> other = Lanes::gather(crowd_.bodies, batch_.lists.noticed.slots + row * kLanes);
      law_.interact(self, offset_to(other, own.x, own.y), other, sums);
    }

    Transposed<Lanes, int32_t> targets;
    Transposed<Lanes, int32_t> pressures;
    targets.put_all(packed_target(law_, self, sums));
    pressures.put_all(packed_pressure(law_, self, sums));
    for (int lane = 0; lane < count; ++lane) {
      Intent& intent = batch_.minds[slots[lane]].intent = turns[lane].intent;
      intent.target = targets.get(lane);
      intent.pressure = static_cast<uint8_t>(pressures.get(lane));
      const int32_t index = slots[lane] - batch_.begin;
      changes_[index / kLanes * kLanes + lane_of(index % kLanes)] =
          crowd_.bodies[slots[lane]].packed ^ turns[lane].packed;
    }
  }

  CROWDSIM_HOST_DEVICE void sense_in(int lane, int32_t slot, uint32_t period) {
    const Body& body = crowd_.bodies[slot];
    floor_links_[lane] = batch_.view.floor_links.near(position_of(body));
    new (agents_ + lane)
        AgentInput(sense(batch_.view, body, batch_.minds[slot], floor_links_[lane], batch_.step, period));
  }

  /// Returns the drives of the people from slot `first` on, and sets `flags` to their Intent::flags.
  CROWDSIM_HOST_DEVICE Drive<F> drives(int32_t first, const BodyOf<I>& bodies, const BodyOf<I>& minds, I& flags) {
    if constexpr (L::kTakesTurns) {
      static_assert(offsetof(Mind, intent) == 8 && offsetof(Intent, speed) == 4 && offsetof(Intent, pressure) == 5 &&
                    offsetof(Intent, flags) == 6);
      I changes{};
      memcpy(static_cast<void*>(&changes), changes_ + (first - batch_.begin), sizeof changes);
      flags = minds.packed >> 16;
      return held_drive(minds.velocity, minds.packed & I(0xFF), (minds.packed >> 8) & I(0xFF), bodies.packed ^ changes);
    } else {
      Transposed<Lanes, Drive<float>> each{};
      Transposed<Lanes, int32_t> each_flags{};
      for (int32_t slot = first; slot < minimum(first + kLanes, batch_.end); ++slot) {
        const Body& body = crowd_.bodies[slot];
        const int lane = lane_of(slot - first);
        if (is_vacant(body)) continue;
        sense_in(lane, slot, 1);
        each.put(lane, fresh_drive(body, agents_[lane]));
        each_flags.put(lane, surroundings_of(batch_.view, law_, agents_[lane], floor_links_[lane], position_of(body)));
      }
      flags = each_flags.template all<I>();
      return each.template all<Drive<F>>();
    }
  }

  /// Moves one vector of people, whose lists are `row_count` rows from `rows` on.
  CROWDSIM_HOST_DEVICE void move(int32_t first, const int32_t* rows, int32_t row_count) {
    const BodyOf<I> bodies = Lanes::load(crowd_.bodies + first);
    const BodyOf<I> minds = Lanes::load(batch_.minds + first);  // The four words of a mind take the names of a body's.
    I flags{};
    const Drive<F> drive = drives(first, bodies, minds, flags);
    Push<F> push{};
    for (ptrdiff_t row = 0; row < row_count; ++row) {
      const BodyOf<I> other = Lanes::gather(crowd_.bodies, rows + row * kLanes);
      law_.contact(bodies, drive, offset_to(other, bodies.x, bodies.y), other, push);
    }
    const BodyOf<I> moved =
        move_in_the_open(law_, bodies, drive, push, dither_of(batch_.view.seed, minds.x, batch_.step));
    Lanes::store(moved, batch_.moved + first);

    const auto there = slots_from<Lanes>(first) < I(batch_.end);
    const I open = flags & I(Intent::kInTheOpen);
    longest_in_lanes_ =
        maximum(longest_in_lanes_, select(both(there, open != I(0)), move_square(bodies, moved), F(0.F)));
    if (!any(both(there, open == I(0)))) return;
    int32_t careful[kLanes];
    const int count = Lanes::keep(both(there, open == I(0)), first, careful);
    Transposed<Lanes, Drive<float>> each_drive;
    Transposed<Lanes, Push<float>> each_push;
    each_drive.put_all(drive);
    each_push.put_all(push);
    for (int i = 0; i < count; ++i) {
      const int lane = lane_of(careful[i] - first);
      move_one(careful[i], lane, each_drive.get(lane), each_push.get(lane));
    }
  }

  /// Moves again, with care, someone who is not in the open.
  CROWDSIM_HOST_DEVICE void move_one(int32_t slot, int lane, const Drive<float>& drive, const Push<float>& push) {
    const StepView& view = batch_.view;
    const Body& body = crowd_.bodies[slot];
    Body& moved = batch_.moved[slot];
    Mind& mind = batch_.minds[slot];
    if (is_vacant(body)) {
      moved = body;
      return;
    }
    AgentInput& agent = agents_[lane];  // NOLINT(misc-const-correctness)
    if constexpr (L::kTakesTurns) {
      new (&agent.walls) NearWalls(near_walls(view.walls, position_of(body)));
      agent.near_exit = (mind.intent.flags & Intent::kNearAnExit) != 0;
      floor_links_[lane] = view.floor_links.near(position_of(body));
    }
    moved = move_with_care(view, law_, crowd_, body, mind, drive, {agent.walls, floor_links_[lane], agent.near_exit},
                           push, batch_.step);
    if (!is_vacant(moved)) longest_ = maximum(longest_, move_square(body, moved));
  }

  F longest_in_lanes_{0.F};
  float longest_ = 0;
  const WalkBatch& batch_;
  // No store can alias these two copies.
  L law_;
  SortedCrowd crowd_;
  AgentInput agents_[kLanes];
  FloorLinkList floor_links_[kLanes];
  /// For each person, in the order of the lanes, this holds the bits of Body::packed that their decision has changed.
  int32_t changes_[L::kTakesTurns ? kWalkBatch + kLanes : 1];
};

// NOLINTEND(modernize-avoid-c-arrays)

/// Dispatches on the batch's movement model.
template <class Lanes, size_t kIndex = 0>
CROWDSIM_HOST_DEVICE float walk_with(const WalkBatch& batch) {
  using L = std::variant_alternative_t<kIndex, MovementModel>;
  if (const L* law = std::get_if<kIndex>(&batch.law)) return BatchWalker<Lanes, L>(batch, *law).walk();
  if constexpr (kIndex + 1 < std::variant_size_v<MovementModel>) return walk_with<Lanes, kIndex + 1>(batch);
  return 0;
}

}  // namespace crowdsim
