// The GPU as the rest of the program sees it. A build without CUDA has these functions too, and finds no GPU.
#pragma once
#include "sim/step/backend.h"

namespace crowdsim {

struct GpuInfo {
  std::string name;
  int major = 0;  ///< Compute capability.
  int minor = 0;
  int multiprocessors = 0;
  size_t memory = 0;  ///< Bytes, as the next two.
  size_t l2_cache = 0;
  size_t shared_per_multiprocessor = 0;
};

/// Empty if the first GPU can be used; otherwise, why not.
const std::string& why_no_gpu();
std::vector<GpuInfo> list_gpus();
uint64_t people_that_fit_gpu();

std::unique_ptr<Processor> make_cuda_processor();

/// Throws InputError if the crowd does not fit the GPU's memory.
std::unique_ptr<Backend> make_cuda_backend(const World& world, const Law& law, const State& state,
                                           const Readings& readings);

}  // namespace crowdsim
