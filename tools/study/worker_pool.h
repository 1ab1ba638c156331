#pragma once
#include <atomic>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

#include "sim/scenes/load_scenario.h"
#include "sim/scenes/setup.h"
#include "tools/study/outcome.h"

namespace crowdsim::study {

/// All runs of a study share this.
struct StudyConfig {
  Setup setup;
  ScenarioSource source;
  std::optional<double> until;
};

/// This numbers a process among those on its machine.
struct LocalRank {
  int index = 0;
  int of = 1;
};

/// The pool does jobs on this machine, each in a thread: side by side on the CPU's cores, or together on a GPU.
class WorkerPool {
 public:
  /// It is sized by trying some of `sample`, for as many jobs at once. Throws InputError if none of those can start.
  WorkerPool(StudyConfig config, const std::vector<Job>& sample, LocalRank local_rank);
  WorkerPool(const WorkerPool&) = delete;
  WorkerPool& operator=(const WorkerPool&) = delete;
  /// Gives up what is under way.
  ~WorkerPool();

  [[nodiscard]] size_t slots() const { return slots_; }
  /// Returns the device, and how it is used.
  [[nodiscard]] const std::string& description() const { return description_; }
  [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }
  /// Returns the most runs that one launch on the GPU has advanced, or 0 if they are not batched.
  [[nodiscard]] size_t largest_launch() const { return ensemble_ ? ensemble_->largest_launch() : 0; }

  void give(const Job& job);
  /// Returns the outcomes of the jobs that have ended. It waits for one, but only for milliseconds.
  std::vector<Outcome> take();

 private:
  struct Size {
    size_t people = 0;
    size_t route_cells = 0;
    size_t bytes = 0;
  };

  Size try_out(const std::vector<Job>& sample);
  void choose_size(const Size& size, size_t jobs, LocalRank local_rank);
  Scenario scenario_for(const Job& job);
  Outcome carry_out(const Job& job);
  void work();

  StudyConfig config_;
  int gpu_ = -1;
  size_t slots_ = 1;
  std::string description_;
  std::vector<std::string> warnings_;
  std::unique_ptr<Ensemble> ensemble_;

  std::mutex reading_;
  std::map<Choice, Scenario> read_;  ///< It keeps the scenarios of the last few choices.

  std::mutex mutex_;
  std::condition_variable given_;
  std::condition_variable ended_;
  std::deque<Job> waiting_;
  std::vector<Outcome> outcomes_;
  std::atomic<bool> closing_ = false;
  std::vector<std::jthread> threads_;
};

}  // namespace crowdsim::study
