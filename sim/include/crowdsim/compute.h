/// @file
/// This header has the fixed timestep, and the choice between the CPU and the GPU.
#pragma once
#include <cmath>
#include <cstdint>
#include <string>
#include <vector>

#include "crowdsim/visibility.h"

namespace crowdsim {

/// Every step advances the simulation by the same time.
inline constexpr int kStepsPerSecond = 60;

/// Returns the simulated time after so many steps.
inline double seconds_at(uint64_t step) { return static_cast<double>(step) / kStepsPerSecond; }
/// Returns the first step that ends at `seconds` or later.
inline uint64_t first_step_from(double seconds) {
  return static_cast<uint64_t>(std::fmin(std::ceil(seconds * kStepsPerSecond - 1e-6), 1e18));
}

/// This says where the steps are computed. No choice here changes a result.
struct Compute {
  /// kAuto takes the GPU if there is one.
  enum class Backend { kAuto, kCpu, kCuda };
  /// This limits the width of the CPU's vectors. kOff is the scalar reference.
  enum class Simd { kAuto, kAvx2, kOff };
  Backend backend = Backend::kAuto;
  int threads = 0;  ///< The CPU uses so many threads; 0 means one for each core.
  Simd simd = Simd::kAuto;
};

/// One stage of a step or a frame took so many milliseconds.
struct StageTime {
  std::string name;
  double ms = 0;
};

/// This describes one CUDA device. Sizes are in bytes.
struct GpuInfo {
  std::string name;
  int major = 0;  ///< This and `minor` are its compute capability.
  int minor = 0;
  int multiprocessors = 0;
  size_t memory = 0;
  size_t l2_cache = 0;
  size_t shared_per_multiprocessor = 0;
};

/// Returns why no GPU can be used, or an empty string if one can.
CROWDSIM_API const std::string& why_no_gpu();
/// Returns the CUDA devices of this machine, in CUDA's order.
CROWDSIM_API std::vector<GpuInfo> list_gpus();
/// Makes a device of list_gpus() the current one of the calling thread.
CROWDSIM_API void choose_gpu(int index);
/// Returns the free bytes of the current device.
CROWDSIM_API uint64_t free_gpu_memory();
/// Returns whether this choice runs on the GPU. Throws MachineError if it demands one that cannot be used.
CROWDSIM_API bool uses_gpu(const Compute& compute);
/// Returns the processor's name, with the SIMD path and the threads that this choice would use.
CROWDSIM_API std::string describe_cpu(const Compute& compute);

}  // namespace crowdsim
