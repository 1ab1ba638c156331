// Random numbers are counter-based: each is a hash of the seed, a purpose, a person and a step or draw. No order of
// evaluation can therefore change them.
#pragma once
#include <type_traits>

#include "sim/core/exact.h"

namespace crowdsim {

/// This is uint32_t or a SIMD vector of them.
template <class U>
concept UnsignedWords = std::is_same_v<U, uint32_t> || std::is_class_v<U>;

template <UnsignedWords U>
CROWDSIM_HOST_DEVICE U scramble32(U h) {
  h = (h ^ (h >> 16)) * U(0x85EBCA6BU);
  h = (h ^ (h >> 13)) * U(0xC2B2AE35U);
  return h ^ (h >> 16);
}

CROWDSIM_HOST_DEVICE uint64_t scramble64(uint64_t h) {
  h = (h ^ (h >> 30)) * 0xBF58476D1CE4E5B9ULL;
  h = (h ^ (h >> 27)) * 0x94D049BB133111EBULL;
  return h ^ (h >> 31);
}

CROWDSIM_HOST_DEVICE uint64_t combine(uint64_t hash, uint64_t value) {
  return scramble64(hash + 0x9E3779B97F4A7C15ULL + scramble64(value));
}

/// Returns a cheap 32-bit hash, for use inside the step.
template <UnsignedWords U>
CROWDSIM_HOST_DEVICE U step_random(uint32_t seed, U person, uint32_t step) {
  return scramble32(scramble32(U(seed) + person) + U(step * 0x9E3779B9U));
}

/// A purpose gives each use of random numbers a stream of its own. Stored results depend on these values, so only
/// append to them.
enum class Purpose : uint64_t {
  kStep,
  kPlacement,
  kSite,
  kSpeed,
  kRadius,
  kGoal,
  kRemoval,
  kScene,
  kProfile,
  kPremovement,
  kBehaviour,
  kGroup,
  kEntry
};

/// A stream of random numbers for one purpose and one subject, such as a person's id.
class Random {
 public:
  Random(uint64_t seed, Purpose purpose, uint64_t subject)
      : key_(combine(combine(seed, static_cast<uint64_t>(purpose)), subject)) {}

  uint64_t bits() { return combine(key_, draws_++); }
  /// Returns a number in [0, 1).
  double uniform() { return static_cast<double>(bits() >> 11) * 0x1p-53; }
  double uniform(double low, double high) { return low + (high - low) * uniform(); }
  uint64_t below(uint64_t count) { return bits() % count; }
  /// Draws from the standard normal distribution by Marsaglia's polar method.
  double normal() {
    for (;;) {
      const double u = uniform(-1, 1);
      const double v = uniform(-1, 1);
      const double s = u * u + v * v;
      if (s > 0 && s < 1) return u * std::sqrt(-2 * std::log(s) / s);
    }
  }

 private:
  uint64_t key_;
  uint64_t draws_ = 0;
};

/// Maps random bits to a fraction in [0, 1).
CROWDSIM_HOST_DEVICE float random_fraction(uint32_t random_bits) {
  return to_float(static_cast<int32_t>(random_bits >> 8)) * 0x1p-24F;
}

}  // namespace crowdsim
