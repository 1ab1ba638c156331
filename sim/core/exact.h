// This deterministic arithmetic gives the same bits on every back end. It uses only operations whose results IEEE 754
// fixes, and functions built from them. The templates take `float` or a SIMD vector (sim/cpu/lanes.h), which overloads
// the scalar functions here.
#pragma once
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>

// Inlining is forced, which also stops the linker from giving code that was built for one instruction set to callers
// that were built for another.
#ifdef __CUDACC__
#define CROWDSIM_HOST_DEVICE __host__ __device__ __forceinline__
#else
#define CROWDSIM_HOST_DEVICE inline __attribute__((always_inline))
#endif

// This keeps a GPU's compiler from unrolling the next loop.
#ifdef __CUDA_ARCH__
#define CROWDSIM_NO_UNROLL _Pragma("unroll 1")
#else
#define CROWDSIM_NO_UNROLL
#endif

namespace crowdsim {

CROWDSIM_HOST_DEVICE int32_t to_bits(float value) {
  int32_t bits = 0;
  memcpy(&bits, &value, sizeof bits);
  return bits;
}
CROWDSIM_HOST_DEVICE float from_bits(int32_t bits) {
  float value = 0;
  memcpy(&value, &bits, sizeof value);
  return value;
}
CROWDSIM_HOST_DEVICE uint32_t to_unsigned(int32_t value) { return static_cast<uint32_t>(value); }
CROWDSIM_HOST_DEVICE int32_t to_signed(uint32_t value) { return static_cast<int32_t>(value); }
CROWDSIM_HOST_DEVICE float to_float(int32_t value) { return static_cast<float>(value); }
CROWDSIM_HOST_DEVICE float mul_add(float a, float b, float c) { return fmaf(a, b, c); }
CROWDSIM_HOST_DEVICE float square_root(float a) { return sqrtf(a); }
CROWDSIM_HOST_DEVICE float absolute(float a) { return fabsf(a); }
CROWDSIM_HOST_DEVICE float select(bool condition, float yes, float no) { return condition ? yes : no; }
CROWDSIM_HOST_DEVICE bool both(bool a, bool b) { return (static_cast<int>(a) & static_cast<int>(b)) != 0; }
CROWDSIM_HOST_DEVICE bool either(bool a, bool b) { return (static_cast<int>(a) | static_cast<int>(b)) != 0; }
CROWDSIM_HOST_DEVICE bool any(bool condition) { return condition; }
CROWDSIM_HOST_DEVICE int32_t wrapping_add(int32_t a, int32_t b) {
  return static_cast<int32_t>(static_cast<uint32_t>(a) + static_cast<uint32_t>(b));
}

/// Returns the number of the lowest bit that is set. There must be one.
CROWDSIM_HOST_DEVICE int32_t lowest_bit(uint32_t bits) {
#ifdef __CUDA_ARCH__
  return __ffs(to_signed(bits)) - 1;
#else
  return __builtin_ctz(bits);
#endif
}

template <class T>
CROWDSIM_HOST_DEVICE T minimum(T a, T b) {
  return a < b ? a : b;
}
template <class T>
CROWDSIM_HOST_DEVICE T maximum(T a, T b) {
  return a > b ? a : b;
}
// Each of these is one instruction on the GPU. They differ from the comparisons above only for NaN and in the sign of
// zero. That is harmless, because the movement models keep no result that came from a NaN, and never divide by a zero
// or read its sign.
#ifdef __CUDA_ARCH__
CROWDSIM_HOST_DEVICE float minimum(float a, float b) { return fminf(a, b); }
CROWDSIM_HOST_DEVICE float maximum(float a, float b) { return fmaxf(a, b); }
#endif
template <class T>
CROWDSIM_HOST_DEVICE T clamped(T value, T low, T high) {
  return minimum(maximum(value, low), high);
}

/// This is the 32-bit integer type with as many SIMD lanes as `F`.
template <class F>
using IntOf = decltype(to_bits(F{}));

/// Adding this to a float whose magnitude is below 2^22 leaves the nearest integer in the low bits of the sum.
inline constexpr float kRounder = 12582912.F;
inline constexpr int32_t kRounderBits = 0x4B400000;

/// Returns the integer nearest to a * b. It requires |a * b| < 2^22.
template <class F>
CROWDSIM_HOST_DEVICE IntOf<F> rounded_product(F a, F b) {
  return wrapping_add(to_bits(mul_add(a, b, F(kRounder))), IntOf<F>(-kRounderBits));
}

/// Adds a * b, rounded to an integer, so that the order of the terms cannot change the sum.
template <class F>
CROWDSIM_HOST_DEVICE void accumulate(IntOf<F>& sum, F a, F b) {
  sum = wrapping_add(sum, rounded_product(a, b));
}

/// accumulate_finely() works like accumulate(), but rounds to multiples of this step. It requires |a * b| <= 1.
inline constexpr float kFineStep = 0x1p-22F;
template <class F>
CROWDSIM_HOST_DEVICE void accumulate_finely(IntOf<F>& sum, F a, F b) {
  constexpr float kFineRounder = kRounder * kFineStep;
  sum = wrapping_add(sum, to_bits(mul_add(a, b, F(kFineRounder))) - to_bits(F(kFineRounder)));
}

/// Clamps `x` to [0, 1].
template <class F>
CROWDSIM_HOST_DEVICE F saturated(F x) {
  return clamped(x, F(0.F), F(1.F));
}
#ifdef __CUDA_ARCH__
CROWDSIM_HOST_DEVICE float saturated(float x) { return __saturatef(x); }
#endif

/// Returns 1 / sqrt(x) for a normal x > 0, to a relative error of 2e-3. This is the fast inverse square root: it makes
/// a guess from the exponent and takes one Newton step.
template <class F>
CROWDSIM_HOST_DEVICE F rough_inverse_root(F x) {
  const F y = from_bits(IntOf<F>(0x5F375A86) - (to_bits(x) >> 1));
  return y * mul_add(x * F(-0.5F) * y, y, F(1.5F));
}

/// Returns 1 / sqrt(x) to a relative error of 5e-6, by taking a second Newton step.
template <class F>
CROWDSIM_HOST_DEVICE F inverse_root(F x) {
  const F y = rough_inverse_root(x);
  return y * mul_add(x * F(-0.5F) * y, y, F(1.5F));
}

/// Returns 1 / sqrt(x) to a relative error of 2.1e-5 in six instructions, and is finite at 0. The guess is scaled so
/// that the quadratic which corrects it needs no leading factor.
template <class F>
CROWDSIM_HOST_DEVICE F quick_inverse_root(F x) {
  const F y = from_bits(IntOf<F>(0x5F111000) - (to_bits(x) >> 1));
  const F shifted = mul_add(x * y, y, F(-1.12665314F));
  return y * mul_add(shifted, shifted, F(1.01317225F));
}

inline constexpr float kLog2E = 1.44269504F;

/// Returns 2^(a b) for |a b| <= 125, to a relative error of 8e-5. A cubic approximates the fractional part, and the
/// whole part is added to the exponent.
template <class F>
CROWDSIM_HOST_DEVICE F power_of_two(F a, F b) {
  const F rounded = mul_add(a, b, F(kRounder));
  const F f = mul_add(a, b, F(kRounder) - rounded);
  const F cubic = mul_add(mul_add(mul_add(F(0.05517166F), f, F(0.24261113F)), f, F(0.69326097F)), f, F(0.99992806F));
  return from_bits(wrapping_add(to_bits(cubic), to_bits(rounded) << 23));
}

}  // namespace crowdsim
