// Relaxed atomics for code that runs on both back ends. Each returns the earlier value.
#pragma once
#include "sim/core/exact.h"

namespace crowdsim {

// NOLINTBEGIN(readability-non-const-parameter): the builtins write through these pointers
CROWDSIM_SHARED uint32_t atomic_add(uint32_t* target, uint32_t value) {
#ifdef __CUDA_ARCH__
  return atomicAdd(target, value);
#else
  return __atomic_fetch_add(target, value, __ATOMIC_RELAXED);
#endif
}

CROWDSIM_SHARED uint64_t atomic_add(uint64_t* target, uint64_t value) {
#ifdef __CUDA_ARCH__
  return atomicAdd(reinterpret_cast<unsigned long long*>(target), value);
#else
  return __atomic_fetch_add(target, value, __ATOMIC_RELAXED);
#endif
}

CROWDSIM_SHARED uint32_t atomic_exchange(uint32_t* target, uint32_t value) {
#ifdef __CUDA_ARCH__
  return atomicExch(target, value);
#else
  return __atomic_exchange_n(target, value, __ATOMIC_RELAXED);
#endif
}
// NOLINTEND(readability-non-const-parameter)

}  // namespace crowdsim
