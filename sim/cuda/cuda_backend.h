// This is the GPU as the rest of the program sees it. A build without CUDA has these functions too, and finds no GPU.
#pragma once
#include "sim/backend/backend.h"

namespace crowdsim {

/// This describes one GPU.
struct GpuInfo {
  std::string name;
  int major = 0;  ///< `major` and `minor` are the compute capability.
  int minor = 0;
  int multiprocessors = 0;
  size_t memory = 0;  ///< This and the next two are in bytes.
  size_t l2_cache = 0;
  size_t shared_per_multiprocessor = 0;
};

/// Returns why no GPU can be used, or an empty string if one can.
const std::string& why_no_gpu();
std::vector<GpuInfo> list_gpus();
/// Selects the GPU that the calling thread uses.
void choose_gpu(int index);
uint64_t free_gpu_memory();
uint64_t people_that_fit_gpu();

std::unique_ptr<Device> make_cuda_device();

/// Builds a back end that has the current GPU to itself. It throws MachineError if the crowd does not fit the GPU's
/// memory.
std::unique_ptr<Backend> make_cuda_backend(const World& world, const MovementModel& law, const SimState& state,
                                           const MeasureSums& measure_sums);

/// An ensemble batches the steps of many small runs into common kernel launches. It must outlive its runs, each of
/// which needs a thread of its own.
class Ensemble {
 public:
  Ensemble() = default;
  Ensemble(const Ensemble&) = delete;
  Ensemble& operator=(const Ensemble&) = delete;
  virtual ~Ensemble() = default;

  virtual std::unique_ptr<Backend> add_run(const World& world, const MovementModel& law, const SimState& state,
                                           const MeasureSums& measure_sums) = 0;
  /// Returns the most runs that one launch has advanced.
  virtual size_t largest_launch() = 0;
};

/// Makes an ensemble for up to this many runs at a time.
std::unique_ptr<Ensemble> make_ensemble(size_t runs);

}  // namespace crowdsim
