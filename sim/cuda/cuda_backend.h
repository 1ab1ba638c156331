// The GPU as the rest of the program sees it. A build without CUDA has these functions too, and finds no GPU.
#pragma once
#include "sim/backend/backend.h"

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

/// Empty if a GPU can be used; otherwise, why not.
const std::string& why_no_gpu();
std::vector<GpuInfo> list_gpus();
/// For the calling thread.
void choose_gpu(int index);
uint64_t free_gpu_memory();
uint64_t people_that_fit_gpu();

std::unique_ptr<Device> make_cuda_device();

/// Throws MachineError if the crowd does not fit the GPU's memory.
std::unique_ptr<Backend> make_cuda_backend(const World& world, const MovementModel& law, const SimState& state,
                                           const MeasureSums& measure_sums);

/// Small simulations whose steps share launches. It must outlive its members, each of which needs a thread of its own.
class Ensemble {
 public:
  Ensemble() = default;
  Ensemble(const Ensemble&) = delete;
  Ensemble& operator=(const Ensemble&) = delete;
  virtual ~Ensemble() = default;

  virtual std::unique_ptr<Backend> add_run(const World& world, const MovementModel& law, const SimState& state,
                                           const MeasureSums& measure_sums) = 0;
  /// The most members that one launch has advanced.
  virtual size_t largest_launch() = 0;
};

/// For up to so many threads.
std::unique_ptr<Ensemble> make_ensemble(size_t runs);

}  // namespace crowdsim
