// Many small simulations on one GPU. Each runs in a thread of its own, and notes its steps instead of taking them. When
// it next needs the device, it hands them in and waits. One launch then advances all who are waiting, a block to each.
#pragma once
#include <condition_variable>
#include <functional>
#include <mutex>
#include <variant>

#include "sim/cuda/kernels.h"
#include "sim/cuda/solver_worklist.h"

namespace crowdsim::cuda {

/// Steps in which the host has nothing to do.
struct StepRequest {
  DeviceCrowd crowd;
  StepView view;
  MeasureView measure_view;
  SpawnView entry;
  StateMachineView machine;     ///< For the first tick.
  CongestionView density_grid;  ///< If it has corners, people are counted after the steps.
  int32_t steps = 0;
  int32_t first_tick = -1;  ///< The step, counted from 0, after which people first think.
  uint32_t metered_doors = 0;
  bool has_hazards = false;
  uint32_t law = 0;  ///< Which of `MovementModel` lies in `law_bytes`.
  alignas(MovementModel) std::byte law_bytes[sizeof(MovementModel)]{};  // NOLINT(modernize-avoid-c-arrays)
};

/// A whole job on a set of fields.
struct SolveRequest {
  Worklist worklist;
  const uint32_t* requests = nullptr;
  CongestionView congestion;  ///< If it has corners, tolls are laid first.
};

void launch(const StepRequest* requests, unsigned count, cudaStream_t stream);
void launch(const SolveRequest* requests, unsigned count, cudaStream_t stream);

/// Whoever finds no launch under way launches all the orders that have come in.
template <class LaunchRequest>
class Launcher {
 public:
  explicit Launcher(size_t most) : placed_(memory_.allocate<LaunchRequest>(most)) {}

  /// Returns when it has been carried out.
  void carry_out(const LaunchRequest& request) {
    std::unique_lock lock(mutex_);
    const std::shared_ptr<Batch> batch = open_;
    batch->requests.push_back(request);
    if (batch->requests.size() > 1) {
      batch->ended.wait(lock, [&] { return batch->done; });
    } else {
      idle_.wait(lock, [&] { return !busy_; });
      busy_ = true;
      open_ = std::make_shared<Batch>();
      largest_ = std::max(largest_, batch->requests.size());
      lock.unlock();
      run(*batch);
      lock.lock();
      busy_ = false;
      batch->done = true;
      idle_.notify_one();
      batch->ended.notify_all();
    }
    if (!batch->failure.empty()) throw MachineError(batch->failure);
  }

  [[nodiscard]] size_t largest() {
    const std::scoped_lock lock(mutex_);
    return largest_;
  }

 private:
  struct Batch {
    std::vector<LaunchRequest> requests;
    std::condition_variable ended;
    bool done = false;
    std::string failure;
  };

  void run(Batch& batch) {
    try {
      memory_.transfer(placed_, batch.requests.data(), batch.requests.size());
      launch(placed_, static_cast<unsigned>(batch.requests.size()), memory_.stream());
      CROWDSIM_CUDA(cudaEventRecord(finished_.get(), memory_.stream()));
      CROWDSIM_CUDA(cudaEventSynchronize(finished_.get()));
    } catch (const std::exception& error) {
      batch.failure = error.what();
    }
  }

  GpuDevice memory_;
  LaunchRequest* placed_;
  GpuEvent finished_ = make_event(cudaEventBlockingSync | cudaEventDisableTiming);
  std::mutex mutex_;
  std::condition_variable idle_;
  std::shared_ptr<Batch> open_ = std::make_shared<Batch>();
  bool busy_ = false;
  size_t largest_ = 0;
};

}  // namespace crowdsim::cuda
