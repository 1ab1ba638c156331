#include "sim/core/exact.h"

#include <algorithm>

#include "sim/core/random.h"
#include "tests/support.h"

namespace crowdsim::test {
TEST_CASE("inverse_root is within 5e-6, its quick form 2.1e-5 and its rough form 2e-3, at every mantissa and scale") {
  double worst = 0;
  double quickest = 0;
  double roughest = 0;
  const auto measure = [&](float x) {
    worst = std::max(worst, std::abs(inverse_root(x) * std::sqrt(double{x}) - 1));
    quickest = std::max(quickest, std::abs(quick_inverse_root(x) * std::sqrt(double{x}) - 1));
    roughest = std::max(roughest, std::abs(rough_inverse_root(x) * std::sqrt(double{x}) - 1));
  };
  for (int32_t bits = to_bits(1.F); bits <= to_bits(4.F); ++bits) measure(from_bits(bits));
  for (int32_t bits = to_bits(1e-30F); bits <= to_bits(1e30F); bits += 4099) measure(from_bits(bits));
  CHECK(worst < 5e-6);
  CHECK(quickest < 2.1e-5);
  CHECK(roughest < 2e-3);
  CHECK(std::isfinite(quick_inverse_root(0.F)));
}

TEST_CASE("power_of_two is within 8e-5") {
  double worst = 0;
  for (int i = -1'250'000; i <= 1'250'000; ++i) {
    const auto steps = static_cast<float>(i);
    worst = std::max(worst, std::abs(power_of_two(steps, 1e-4F) / std::exp2(double{steps} * 1e-4F) - 1));
  }
  CHECK(worst < 8e-5);
}

TEST_CASE("a sum of rounded products is the nearest integers' sum, in any order") {
  Random random(1, Purpose::kScene, 0);
  std::vector<float> terms(1000);
  for (float& term : terms) term = static_cast<float>(random.uniform(-1e6, 1e6));
  int64_t expected = 0;
  for (const float term : terms) expected += std::llrint(double{term} * double{0.37F});
  for (int order = 0; order < 2; ++order) {
    int32_t sum = 0;
    for (const float term : terms) accumulate(sum, term, 0.37F);
    CHECK(sum == expected);
    std::ranges::sort(terms);
  }
}

}  // namespace crowdsim::test
