// The choice between the CPU and the GPU.
#pragma once
#include "sim/cpu/cpu_backend.h"
#include "sim/cuda/cuda_backend.h"

namespace crowdsim {

/// Throws MachineError if the GPU is demanded and cannot be used.
inline bool wants_gpu(const Compute& compute) {
  if (compute.backend == Compute::Backend::kCpu) return false;
  if (why_no_gpu().empty()) return true;
  if (compute.backend == Compute::Backend::kCuda)
    throw MachineError("the CUDA back end cannot be used: " + why_no_gpu());
  return false;
}

inline std::unique_ptr<Device> make_device(const Compute& compute) {
  return wants_gpu(compute) ? make_cuda_device() : make_cpu_device(compute);
}

}  // namespace crowdsim
