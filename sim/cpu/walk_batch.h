// The CPU's traversal. Each SIMD lane holds one person of a run of sorted people, and every candidate near that run is
// offered to all lanes at once. That needs no gather and no sum across lanes.
#pragma once
#include <new>

#include "sim/model/models.h"
#include "sim/step/walk.h"
#include "sim/world/neighbour_grid.h"

namespace crowdsim {

/// Steps sorted people `begin` to `end`, and writes their bodies to the same slots of `moved`.
struct WalkBatch {
  const StepView& view;
  const Law& law;
  const SortedCrowd& crowd;
  const Mind* minds;
  Body* moved;
  uint32_t step;
  int32_t begin;
  int32_t end;
};

void walk_scalar(const WalkBatch& batch);
void walk_avx2(const WalkBatch& batch);
void walk_avx512(const WalkBatch& batch);

/// A struct of 32-bit fields for each of `kLanes` people, stored field by field: the layout of its vector form.
template <class One, int kLanes>
struct alignas(64) Transposed {
  static constexpr size_t kFields = sizeof(One) / 4;
  uint32_t words[kFields][kLanes];  // NOLINT(modernize-avoid-c-arrays): std::array's members are not force-inlined

  CROWDSIM_SHARED void put(int lane, const One& one) {
    for (size_t i = 0; i < kFields; ++i) memcpy(&words[i][lane], reinterpret_cast<const char*>(&one) + 4 * i, 4);
  }
  [[nodiscard]] CROWDSIM_SHARED One get(int lane) const {
    One one{};
    for (size_t i = 0; i < kFields; ++i) memcpy(reinterpret_cast<char*>(&one) + 4 * i, &words[i][lane], 4);
    return one;
  }
};

/// Lists the candidates that any lane feels, and then meets those. That drops a quarter of them with no branch to
/// mispredict, and shortens the chain of dependent instructions that bounds the law's loop.
template <class L, class Self, class I, class Sums, class ForEach>
CROWDSIM_SHARED void meet_candidates(const L& law, const Self& self, I x, I y, Sums& sums, const ForEach& for_each) {
  using F = decltype(to_float(x));
  constexpr int kListed = 128;
  const F range(range_square(law));
  const Body* listed[kListed];  // NOLINT(modernize-avoid-c-arrays)
  F squares[kListed];           // NOLINT(modernize-avoid-c-arrays)
  int count = 0;
  const auto in_lanes = [](const Body& body) { return BodyOf<I>{I(body.x), I(body.y), I(body.motion), I(body.shape)}; };
  const auto meet_listed = [&]() __attribute__((always_inline)) {
    for (int i = 0; i < count; ++i) {
      const BodyOf<I> other = in_lanes(*listed[i]);
      Offset<F> to = offset_to(other, x, y, range);
      to.square = squares[i];
      to.in_range = within_range(to.square, range);
      law.meet(self, to, other, sums);
    }
    count = 0;
  };
  for_each([&](const Body& body) __attribute__((always_inline)) {
    const F square = offset_to(in_lanes(body), x, y, range).square;
    listed[count] = &body;
    squares[count] = square;
    count += any(square < range) ? 1 : 0;
    if (count == kListed) meet_listed();
  });
  meet_listed();
}

template <class F, class L>
CROWDSIM_SHARED void walk_lanes(const WalkBatch& batch, const L& shared_law) {
  using I = IntOf<F>;
  constexpr int kLanes = sizeof(F) / 4;
  const L law = shared_law;  // a copy that no store can alias
  const SortedCrowd crowd = batch.crowd;
  Walker walkers[kLanes];  // NOLINT(modernize-avoid-c-arrays)
  JoinList joins[kLanes];  // NOLINT(modernize-avoid-c-arrays)
  Transposed<Body, kLanes> own{};
  Transposed<typename L::template Self<float>, kLanes> selves{};

  for (int32_t first = batch.begin; first < batch.end; first += kLanes) {
    const int people = lesser(kLanes, batch.end - first);  // spare lanes repeat old work, which nobody reads
    const Body* bodies = crowd.bodies + first;
    for (int lane = 0; lane < people; ++lane) {
      new (walkers + lane) Walker(sense(batch.view, bodies[lane], batch.minds[first + lane], batch.step));
      joins[lane] = batch.view.joins.near(position_of(bodies[lane]));
      take_slope(joins[lane], walkers[lane]);
      own.put(lane, bodies[lane]);
      selves.put(lane, law.prepare(walkers[lane], batch.view.walls, position_of(bodies[lane])));
    }

    const auto self = __builtin_bit_cast(typename L::template Self<F>, selves.words);
    typename L::template Sums<F> sums{};
    const auto meet_near = [&](const Body& low, const Body& high, const auto& wanted) {
      meet_candidates(law, self, __builtin_bit_cast(I, own.words[0]), __builtin_bit_cast(I, own.words[1]), sums,
                      [&](const auto& offer) {
                        crowd.for_each_near(crowd.grid.cell(low), crowd.grid.cell(high),
                                            [&](const Body& body) __attribute__((always_inline)) {
                                              if (wanted(body)) offer(body);
                                            });
                      });
    };
    meet_near(bodies[0], bodies[people - 1], [](const Body&) { return true; });
    // Then, one by one, those who have neighbours across a seam or a join, while the other lanes stand at x = 0, which
    // is out of everyone's range.
    const bool folded = batch.view.seam.period != 0 || batch.view.joins.listed != nullptr;
    for (int lane = 0; folded && lane < people; ++lane) {
      const Point p = position_of(bodies[lane]);
      for_each_image(batch.view.seam, joins[lane], p, law.range(), [&](const Image& image) {
        const Body there{image.at.x, image.at.y, 0, 0};
        memset(own.words[0], 0, sizeof own.words[0]);
        own.put(lane, there);
        meet_near(there, there, [&](const Body& other) { return image.shows(p, other); });
      });
    }

    Transposed<typename L::template Sums<float>, kLanes> totals;
    memcpy(totals.words, &sums, sizeof sums);
    for (int lane = 0; lane < people; ++lane) {
      const Vec velocity = law.next_velocity(walkers[lane], totals.get(lane));
      batch.moved[first + lane] = advance(batch.view, bodies[lane], batch.minds[first + lane], walkers[lane],
                                          joins[lane], velocity, batch.step);
    }
  }
}

/// Picks the batch's law.
template <class F, size_t kIndex = 0>
CROWDSIM_SHARED void walk_with(const WalkBatch& batch) {
  if (const auto* law = std::get_if<kIndex>(&batch.law)) return walk_lanes<F>(batch, *law);
  if constexpr (kIndex + 1 < std::variant_size_v<Law>) walk_with<F, kIndex + 1>(batch);
}

}  // namespace crowdsim
