// The scheduler joins the worker pools of all ranks. The first rank hands a job to whichever has a free slot, and
// collects the outcomes.
#pragma once
#include "tools/study/ranks.h"
#include "tools/study/worker_pool.h"

namespace crowdsim::study {

/// This is a rank's worker pool with the inputs that it read, which must be the same on all ranks.
struct WorkerInfo {
  std::unique_ptr<WorkerPool> pool;
  std::string inputs;
};

/// Every rank but the first spends its life here. The first rank reports what `open` throws.
void serve(Ranks& ranks, const std::function<WorkerInfo()>& open);

/// The first rank holds the scheduler.
class Scheduler {
 public:
  explicit Scheduler(Ranks& ranks);
  Scheduler(const Scheduler&) = delete;
  Scheduler& operator=(const Scheduler&) = delete;
  /// Stops the other ranks.
  ~Scheduler();

  /// Waits until all ranks are ready. Throws InputError if one is not, or has other inputs.
  void assemble(WorkerInfo own);
  [[nodiscard]] const WorkerPool& pool() const { return *pool_; }
  /// Returns a description of each rank's device.
  [[nodiscard]] const std::vector<std::string>& descriptions() const { return descriptions_; }

  /// Hands out as many of `jobs` as there are free slots, and returns the outcomes that have come in.
  std::vector<Outcome> exchange(std::deque<Job>& jobs);

 private:
  Ranks& ranks_;
  std::unique_ptr<WorkerPool> pool_;
  std::vector<size_t> free_slots_;
  std::vector<std::string> descriptions_;
};

}  // namespace crowdsim::study
