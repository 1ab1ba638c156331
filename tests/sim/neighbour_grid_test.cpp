#include "sim/model/neighbour_grid.h"

#include <algorithm>
#include <numeric>

#include "sim/core/random.h"
#include "sim/cuda/packed_lists.h"
#include "tests/support.h"

namespace crowdsim::test {
namespace {

constexpr float kRange = 2;

/// Returns clumps of 25, so that there are neighbours however large the plan is. `velocity` holds the index.
std::vector<Body> clumps(Point extent, int count) {
  constexpr int32_t kMargin = 16 << kFractionBits;
  Random random(1, Purpose::kScene, 0);
  std::vector<Body> bodies;
  Point centre;
  for (int i = 0; i < count; ++i) {
    if (i % 25 == 0) {
      centre = {static_cast<int32_t>(random.uniform(kMargin, extent.x - kMargin)),
                static_cast<int32_t>(random.uniform(kMargin, extent.y - kMargin))};
    }
    const Point p = centre + Vec{static_cast<float>(random.uniform(-3, 3)), static_cast<float>(random.uniform(-3, 3))};
    bodies.push_back({p.x, p.y, i, 0});
  }
  return bodies;
}

/// This holds some people in the order of a grid's cells.
struct Sorted {
  Sorted(const NeighbourGrid& grid, std::vector<Body> people)
      : bodies(std::move(people)), starts(static_cast<size_t>(grid.cells) + 1) {
    std::ranges::sort(bodies, {}, [&](const Body& body) { return grid.cell(body); });
    for (const Body& body : bodies) ++starts[grid.cell(body) + 1];
    std::inclusive_scan(starts.begin(), starts.end(), starts.begin());
    const auto count = static_cast<int32_t>(bodies.size());
    bodies.insert(bodies.end(), kBodiesBeyond, Body(bodies.back()));
    crowd = {grid, starts.data(), bodies.data(), count};
  }

  /// Moves everyone this many metres in a random direction, without a new sort.
  void scatter(float metres) {
    Random random(2, Purpose::kScene, 0);
    for (Body& body : bodies) {
      const Vec way = unit({static_cast<float>(random.normal()), static_cast<float>(random.normal())});
      const Point p = position_of(body) + way * (0.999F * metres);
      body = {p.x, p.y, body.velocity, body.packed};
    }
    crowd.drift = metres;
  }

  [[nodiscard]] bool near(int32_t a, int32_t b, float range) const {
    return a != b && offset_to(bodies[b], bodies[a].x, bodies[a].y).square < square_of(range);
  }
  [[nodiscard]] std::multiset<int32_t> by_brute_force(int32_t slot, float range) const {
    std::multiset<int32_t> found;
    for (int32_t other = 0; other < crowd.count; ++other) {
      if (near(slot, other, range)) found.insert(other);
    }
    return found;
  }

  std::vector<Body> bodies;
  std::vector<uint32_t> starts;
  SortedCrowd crowd;
};

/// Counts the people whose neighbours in the grid differ from those that a test of every pair finds.
int disagreements(const Sorted& sorted, float range) {
  int wrong = 0;
  for (int32_t slot = 0; slot < sorted.crowd.count; ++slot) {
    std::multiset<int32_t> found;
    sorted.crowd.for_each_near(position_of(sorted.bodies[slot]), range, [&](int32_t other) {
      if (sorted.near(slot, other, range)) found.insert(other);
    });
    const Point p = position_of(sorted.bodies[slot]);
    std::multiset<int32_t> wanted;
    sorted.crowd.for_each_wanted(
        p, range, [&](int32_t other, Point /*at*/) { return sorted.near(slot, other, range); },
        [](int32_t other) { return other; }, [&](int32_t other) { wanted.insert(other); });
    wrong += found == sorted.by_brute_force(slot, range) && wanted == found ? 0 : 1;
  }
  return wrong;
}

/// This holds the GPU's lists on the host.
struct HostLists {
  HostLists(uint32_t people, uint32_t words)
      : all(size_t{people} * words, {~0U, ~0U, ~0U, ~0U}), lists{all.data(), all.data() + people, people, words} {}

  /// Makes a person's list and reads it back. It returns nothing if the list overflowed.
  [[nodiscard]] std::optional<std::multiset<int32_t>> listed(const Sorted& sorted, int32_t slot, float range) const {
    std::vector<int16_t> scratch(size_t{2} * cuda::PackedLists::room_for(lists.words), -1);
    std::ignore = lists.make<2>(sorted.crowd, slot, position_of(sorted.bodies[slot]), range, scratch.data());
    std::multiset<int32_t> found;
    if (!lists.for_each<true>(slot, lists.first[slot], [&](int32_t other) { found.insert(other); })) return {};
    found.erase(slot);
    return found;
  }

  std::vector<cuda::ListWord> all;
  cuda::PackedLists lists;
};

}  // namespace

TEST_CASE("the neighbour grid finds each neighbour once, as brute force does, also after people have moved") {
  constexpr float kLongest = 10;
  std::set<bool> wrapped;
  for (const Point metres : {Point{40, 40}, Point{3000, 40}, Point{40, 3000}, Point{20000, 20000}}) {
    for (const int count : {1, 7, 300}) {
      for (const int rows : {1, 2}) {
        const Point extent{metres.x << kFractionBits, metres.y << kFractionBits};
        Sorted sorted(make_neighbour_grid(extent, kRange, rows, count, kLongest), clumps(extent, count));
        wrapped.insert(sorted.crowd.grid.wrap_bits < 31);
        INFO(metres.x, " x ", metres.y, " m, ", count, " people, ", rows, " rows");
        for (const float drift : {0.F, 0.6F}) {
          sorted.scatter(drift);
          for (const float range : {0.5F, kRange, kLongest}) CHECK(disagreements(sorted, range) == 0);
        }
      }
    }
  }
  CHECK(wrapped.size() == 2);
}

TEST_CASE("a packed neighbour list holds exactly those in range, or says that it has overflowed") {
  const Point extent{45 << kFractionBits, 45 << kFractionBits};
  const Sorted sorted(make_neighbour_grid(extent, kRange, 2, 400, kRange), clumps(extent, 400));
  for (const uint32_t words : {1, 2, 3}) {
    const HostLists lists(400, words);
    std::set<size_t> lengths;
    int wrong = 0;
    for (const float range : {0.3F, 1.F, kRange}) {
      for (int32_t slot = 0; slot < sorted.crowd.count; ++slot) {
        const std::multiset<int32_t> expected = sorted.by_brute_force(slot, range);
        const auto found = lists.listed(sorted, slot, range);
        lengths.insert(expected.size());
        wrong += (expected.size() > size_t{8} * words ? !found : found == expected) ? 0 : 1;
      }
    }
    CHECK(wrong == 0);
    for (size_t length = 0; length <= size_t{8} * words + 1; ++length) CHECK(lengths.contains(length));
  }
}

TEST_CASE("a packed neighbour list overflows when a neighbour's slot is too far off") {
  const Point extent{100 << kFractionBits, 40 << kFractionBits};
  const NeighbourGrid grid = make_neighbour_grid(extent, kRange, 1, 40'000, kRange);
  const auto body_at = [](float x, float y) {
    const Point p = Point{} + Vec{x, y};
    return Body{p.x, p.y, 0, 0};
  };
  // The pair stands in two rows, and all the others come between them in the sort.
  for (const int apart : {INT16_MAX, INT16_MAX + 1}) {
    std::vector<Body> bodies(apart - 1, body_at(60, 19.9F));
    bodies.insert(bodies.end(), {body_at(20, 19.9F), body_at(20, 20.1F)});
    const Sorted sorted(grid, bodies);
    const HostLists lists(apart + 1, 1);
    for (const int32_t slot : {0, apart}) {
      const auto found = lists.listed(sorted, slot, 1);
      CHECK((apart > INT16_MAX ? !found : found == std::multiset{apart - slot}));
    }
  }
}

}  // namespace crowdsim::test
