#pragma once
#include "sim/backend/backend.h"

namespace crowdsim {

std::unique_ptr<Backend> make_cpu_backend(const World& world, const Law& law, const State& state, Readings readings,
                                          const Compute& compute);

std::unique_ptr<Processor> make_cpu_processor(const Compute& compute);

/// The processor, with the SIMD path and the threads that `compute` selects.
std::string describe_cpu(const Compute& compute);

}  // namespace crowdsim
