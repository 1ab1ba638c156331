// This is the CPU's neighbour loop. A few consecutive sorted people form a cluster, which shares one neighbour list.
// Each SIMD lane holds a pair of a member and a candidate, and `Pairs` lays them out so that no gather is needed.
#pragma once
#include <new>
#include <utility>

#include "sim/cpu/walk_batch.h"
#include "sim/step/walk.h"

namespace crowdsim {

// NOLINTBEGIN(modernize-avoid-c-arrays): std::array's members are not force-inlined

/// This many people go through each part of the walk together. Short loops over several people let the processor
/// overlap their work.
inline constexpr int kChunkSize = 16;

/// This is a structure of arrays: it holds a struct of 32-bit fields for each person of a chunk, field by field.
template <class One>
struct alignas(64) Transposed {
  static constexpr size_t kFields = sizeof(One) / 4;
  uint32_t words[kFields][kChunkSize];

  CROWDSIM_HOST_DEVICE void put(int person, const One& one) {
    for (size_t i = 0; i < kFields; ++i) memcpy(&words[i][person], reinterpret_cast<const char*>(&one) + 4 * i, 4);
  }
  [[nodiscard]] CROWDSIM_HOST_DEVICE One get(int person) const {
    One one{};
    for (size_t i = 0; i < kFields; ++i) memcpy(reinterpret_cast<char*>(&one) + 4 * i, &words[i][person], 4);
    return one;
  }
};

/// This is the simplest `Pairs`: each lane holds a member, and all face the same candidate. walk_simd.cpp has another.
template <class F>
struct OneCandidate {
  using Number = F;
  using I = IntOf<F>;
  static constexpr int kPeople = sizeof(F) / 4;
  static constexpr int kCandidates = 1;

  /// Loads one field of the members, repeated once for each candidate.
  CROWDSIM_HOST_DEVICE static I repeated(const uint32_t* words) {
    I field{};
    memcpy(static_cast<void*>(&field), words, sizeof field);
    return field;
  }
  /// Loads the next candidates, each into all of its lanes.
  CROWDSIM_HOST_DEVICE static BodyOf<I> spread(const Body* bodies) {
    return {I(bodies->x), I(bodies->y), I(bodies->velocity), I(bodies->packed)};
  }
  /// Copies to `list` those of the next candidates, at most `count`, who are in range of any member. It returns how
  /// many it kept, and may write more than that.
  CROWDSIM_HOST_DEVICE static size_t keep(const Body* bodies, size_t /*count*/, F squares, F range, Body* list) {
    *list = *bodies;
    return any(squares < range) ? 1 : 0;
  }
};

/// A cluster sums the pair interactions of its members. It lists the candidates in range of any member, with no branch
/// to mispredict, and then applies the law to those.
template <class Pairs, class L>
class Cluster {
 public:
  using F = Pairs::Number;
  using I = IntOf<F>;
  using Sums = L::template Sums<F>;
  using Selves = Transposed<typename L::template Self<float>>;
  using PairSums = Transposed<typename L::template Sums<float>>;

  CROWDSIM_HOST_DEVICE Cluster(const L& law, const Selves& selves, int first)
      : law_(law), selves_(selves), first_(first) {}

  /// Adds the interactions of members who stand at `positions`. `for_each(offer)` must call offer(bodies, count) for
  /// their candidates.
  template <class ForEach>
  CROWDSIM_HOST_DEVICE void interact(const Transposed<Point>& positions, const ForEach& for_each) {
    constexpr size_t kListed = 128;
    constexpr size_t kStride = Pairs::kCandidates;
    const I x = Pairs::repeated(positions.words[0] + first_);
    const I y = Pairs::repeated(positions.words[1] + first_);
    const F range(range_square(law_));
    alignas(64) Body listed[kListed + 2 * (kStride - 1)];
    // Keeping the squared distances shortens the chain of dependent instructions in the law's loop.
    F squares[kStride == 1 ? kListed : 1];  // NOLINT(misc-const-correctness)
    size_t count = 0;
    const auto interact_listed = [&]() __attribute__((always_inline)) {
      // The padding is out of everyone's range.
      memset(static_cast<void*>(listed + count), 0, (kStride - 1) * sizeof(Body));
      const auto self = selves(std::make_index_sequence<Selves::kFields>());
      for (size_t i = 0; i < count; i += kStride) {
        const BodyOf<I> other = Pairs::spread(listed + i);
        Offset<F> to = offset_to(other, x, y, range);  // NOLINT(misc-const-correctness)
        if constexpr (kStride == 1) to = {to.x, to.y, squares[i], within_range(squares[i], range)};
        law_.interact(self, to, other, sums_);
      }
      count = 0;
    };
    for_each([&](const Body* bodies, size_t size) __attribute__((always_inline)) {
      for (size_t i = 0; i < size; i += kStride) {
        const F square = offset_to(Pairs::spread(bodies + i), x, y, range).square;
        if constexpr (kStride == 1) squares[count] = square;
        count += Pairs::keep(bodies + i, size - i, square, range, listed + count);
        if (count >= kListed) interact_listed();
      }
    });
    interact_listed();
  }

  CROWDSIM_HOST_DEVICE void report(PairSums& pair_sums) {
    struct Fields {
      I all[PairSums::kFields];
    };
    if constexpr (Pairs::kCandidates > 1) {
      for (int blocks = Pairs::kCandidates / 2; blocks > 0; blocks /= 2) {
        auto others = __builtin_bit_cast(Fields, sums_);
        for (I& field : others.all) field = Pairs::swapped(field, blocks);
        sums_ = L::merged(sums_, __builtin_bit_cast(Sums, others));
      }
    }
    const auto fields = __builtin_bit_cast(Fields, sums_);
    for (size_t i = 0; i < PairSums::kFields; ++i)
      memcpy(pair_sums.words[i] + first_, fields.all + i, 4 * Pairs::kPeople);
  }

 private:
  template <size_t... kField>
  [[nodiscard]] CROWDSIM_HOST_DEVICE auto selves(std::index_sequence<kField...> /*all*/) const {
    return typename L::template Self<F>{from_bits(Pairs::repeated(selves_.words[kField] + first_))...};
  }

  Sums sums_{};
  const L& law_;
  const Selves& selves_;
  int first_;
};

/// Adds a member's interactions with the neighbours across a periodic boundary or a floor link.
template <class Members>
CROWDSIM_HOST_DEVICE void interact_images(Members& cluster, const WalkBatch& batch, int person, Point p,
                                          FloorLinkList floor_links, float range) {
  for_each_image(batch.view.boundary, floor_links, p, range,
                 [&](const ImagePosition& image) __attribute__((always_inline)) {
                   Transposed<Point> positions{};  // The other members stand out of everyone's range.
                   positions.put(person, image.at);
                   const int32_t cell = batch.crowd.grid.cell({image.at.x, image.at.y, 0, 0});
                   cluster.interact(positions, [&](const auto& offer) __attribute__((always_inline)) {
                     batch.crowd.for_each_near(cell, [&](const Body& other) __attribute__((always_inline)) {
                       if (image.shows(p, other)) offer(&other, 1);
                     });
                   });
                 });
}

template <class Pairs, class L>
CROWDSIM_HOST_DEVICE void walk_lanes(const WalkBatch& batch, const L& shared_law) {
  using Members = Cluster<Pairs, L>;
  const L law = shared_law;  // No store can alias this copy.
  const SortedCrowd crowd = batch.crowd;
  const bool folded = batch.view.boundary.period != 0 || batch.view.floor_links.listed != nullptr;
  AgentInput agents[kChunkSize];
  FloorLinkList floor_links[kChunkSize];
  Vec velocities[kChunkSize];
  Transposed<Point> positions{};
  typename Members::Selves selves{};
  typename Members::PairSums pair_sums;

  for (int32_t start = batch.begin; start < batch.end; start += kChunkSize) {
    // Spare lanes repeat old work, which nobody reads.
    const int people = minimum(kChunkSize, batch.end - start);
    const Body* bodies = crowd.bodies + start;
    const Mind* minds = batch.minds + start;
    for (int i = 0; i < people; ++i) {
      new (agents + i) AgentInput(sense(batch.view, bodies[i], minds[i], batch.step));
      floor_links[i] = batch.view.floor_links.near(position_of(bodies[i]));
      apply_stair_speed(floor_links[i], agents[i]);
    }
    for (int i = 0; i < people; ++i) {
      positions.put(i, position_of(bodies[i]));
      selves.put(i, law.prepare(agents[i], batch.view.walls, position_of(bodies[i])));
    }
    for (int first = 0; first < people; first += Pairs::kPeople) {
      const int last = minimum(first + Pairs::kPeople, people) - 1;
      Members cluster(law, selves, first);
      cluster.interact(positions, [&](const auto& offer) __attribute__((always_inline)) {
        crowd.for_each_run_near(crowd.grid.cell(bodies[first]), crowd.grid.cell(bodies[last]),
                                [&](Run near) __attribute__((always_inline)) { crowd.for_each_span(near, offer); });
      });
      for (int i = first; folded && i <= last; ++i)
        interact_images(cluster, batch, i, position_of(bodies[i]), floor_links[i], law.range());
      cluster.report(pair_sums);
    }
    for (int i = 0; i < people; ++i) velocities[i] = law.next_velocity(agents[i], pair_sums.get(i));
    for (int i = 0; i < people; ++i)
      batch.moved[start + i] =
          advance(batch.view, bodies[i], minds[i], agents[i], floor_links[i], velocities[i], batch.step);
  }
}

// NOLINTEND(modernize-avoid-c-arrays)

/// Dispatches on the batch's movement model.
template <class Pairs, size_t kIndex = 0>
CROWDSIM_HOST_DEVICE void walk_with(const WalkBatch& batch) {
  if (const auto* law = std::get_if<kIndex>(&batch.law)) return walk_lanes<Pairs>(batch, *law);
  if constexpr (kIndex + 1 < std::variant_size_v<MovementModel>) walk_with<Pairs, kIndex + 1>(batch);
}

}  // namespace crowdsim
