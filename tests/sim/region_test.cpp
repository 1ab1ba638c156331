#include "sim/geometry/region.h"

#include "sim/core/random.h"
#include "tests/support.h"

namespace crowdsim::test {
TEST_CASE("a region's index agrees with a test of every edge, also on edges and corners") {
  // On so coarse a grid many edges are level, upright or shared, and many points lie on them.
  constexpr int32_t kPitch = 1 << (kFractionBits - 1);
  int inside = 0;
  int wrong = 0;
  for (uint64_t seed = 0; seed < 40; ++seed) {
    Random random(seed, Purpose::kScene, 0);
    const auto any_below = [&](uint64_t steps) { return static_cast<int32_t>(random.below(steps)) * kPitch; };
    Region region{{}, {kPitch, kPitch}, {90 * kPitch, 30 * kPitch}};
    for (int i = 0; i < 25; ++i) {
      const Point corner{kPitch + any_below(80), kPitch + any_below(20)};
      for (Point& p : region.rings.emplace_back(3 + random.below(4))) p = shifted(corner, {any_below(8), any_below(8)});
    }
    const RegionIndex index(region);
    const std::vector<Segment> edges = region.edges();
    for (int i = 0; i < 5000; ++i) {
      const Point p{any_below(93) + i % 3 - 1, any_below(36) + i / 3 % 3 - 1};
      const bool expected = encloses(edges.data(), static_cast<uint32_t>(edges.size()), p);
      inside += expected ? 1 : 0;
      wrong += index.contains(p) == expected ? 0 : 1;
    }
  }
  CHECK(inside > 4000);
  CHECK(wrong == 0);
}

}  // namespace crowdsim::test
