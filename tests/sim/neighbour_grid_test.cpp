#include "sim/model/neighbour_grid.h"

#include <algorithm>
#include <numeric>

#include "sim/core/random.h"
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

/// Counts the people whose neighbours in the grid differ from those that a test of every pair finds.
int disagreements(const NeighbourGrid& grid, std::vector<Body> bodies, size_t group) {
  std::ranges::sort(bodies, {}, [&](const Body& body) { return grid.cell(body); });
  std::vector<uint32_t> starts(static_cast<size_t>(grid.cells) + 1);
  for (const Body& body : bodies) ++starts[grid.cell(body) + 1];
  std::inclusive_scan(starts.begin(), starts.end(), starts.begin());
  const SortedCrowd crowd{grid, starts.data(), bodies.data(), static_cast<int32_t>(bodies.size())};

  int wrong = 0;
  for (size_t i = 0; i < bodies.size(); ++i) {
    std::multiset<int32_t> found;
    std::multiset<int32_t> expected;
    const auto keep_near = [&](std::multiset<int32_t>& near, const Body& other) {
      if (length(position_of(other) - position_of(bodies[i])) < kRange) near.insert(other.velocity);
    };
    const size_t first = i / group * group;
    crowd.for_each_run_near(
        grid.cell(bodies[first]), grid.cell(bodies[std::min(first + group, bodies.size()) - 1]),
        [&](Run run) { crowd.for_each_in(run, [&](const Body& other) { keep_near(found, other); }); });
    for (const Body& other : bodies) keep_near(expected, other);
    wrong += found == expected ? 0 : 1;
  }
  return wrong;
}

}  // namespace

TEST_CASE("the neighbour grid finds each neighbour once, as brute force does") {
  std::set<bool> wrapped;
  for (const Point metres : {Point{40, 40}, Point{3000, 40}, Point{40, 3000}, Point{20000, 20000}}) {
    for (const int count : {1, 7, 1000}) {
      for (const int rows : {1, 2}) {
        const Point extent{metres.x << kFractionBits, metres.y << kFractionBits};
        const NeighbourGrid grid = make_neighbour_grid(extent, kRange, rows, count);
        wrapped.insert(grid.wrap_bits < 31);
        INFO(metres.x, " x ", metres.y, " m, ", count, " people, ", rows, " rows");
        CHECK(disagreements(grid, clumps(extent, count), 1) == 0);
        CHECK(disagreements(grid, clumps(extent, count), 16) == 0);
      }
    }
  }
  CHECK(wrapped.size() == 2);
}

}  // namespace crowdsim::test
