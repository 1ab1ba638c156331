#pragma once
#include "sim/cpu/cpu_backend.h"
#include "sim/cuda/cuda_backend.h"

namespace crowdsim {

/// Returns the CPU or the GPU, as `compute` chooses. Throws MachineError if it demands a GPU that cannot be used.
std::unique_ptr<Device> make_device(const Compute& compute);

}  // namespace crowdsim
