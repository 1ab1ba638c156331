// The workshops of all ranks. The first rank hands a job to whichever has a free seat, and collects the outcomes.
#pragma once
#include "tools/study/ranks.h"
#include "tools/study/worker_pool.h"

namespace crowdsim::study {

/// A rank's workshop, with what it read, which must be the same on all.
struct WorkerInfo {
  std::unique_ptr<WorkerPool> pool;
  std::string inputs;
};

/// The whole life of every rank but the first. What `open` throws is the first rank's to report.
void serve(Ranks& ranks, const std::function<WorkerInfo()>& open);

/// For the first rank.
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
  /// Per rank.
  [[nodiscard]] const std::vector<std::string>& descriptions() const { return descriptions_; }

  /// Hands out as many of `jobs` as there are free seats, and returns the outcomes that have come in.
  std::vector<Outcome> exchange(std::deque<Job>& jobs);

 private:
  Ranks& ranks_;
  std::unique_ptr<WorkerPool> pool_;
  std::vector<size_t> free_slots_;
  std::vector<std::string> descriptions_;
};

}  // namespace crowdsim::study
