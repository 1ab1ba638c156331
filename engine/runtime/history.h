#pragma once
#include <functional>

#include "crowdsim/simulation.h"
#include "sim/backend/backend.h"
#include "sim/core/stopwatch.h"

namespace crowdsim::engine {

/// The past of a run, as snapshots and the commands between them. Steps repeat exactly, so any moment can be had again.
class History {
 public:
  using Command = std::function<void(Simulation&)>;

  /// Snapshots thin out so as to stay within so many bytes.
  explicit History(size_t cap) : cap_(cap) {}

  /// Forgets everything, and starts at the simulation's present step.
  void begin(const Simulation& simulation);
  /// Applies a command and records it. What had followed this moment is forgotten.
  void apply(Simulation& simulation, const Command& command);
  /// Takes steps, with the commands that were recorded for them. With `stages`, the last step is timed.
  void step(Simulation& simulation, uint64_t count, std::vector<StageTime>* stages = nullptr);
  /// Goes to the last snapshot up to `step`, unless the simulation is nearer to that already.
  void approach(Simulation& simulation, uint64_t step);

  [[nodiscard]] uint64_t now() const { return now_; }
  /// The steps that can be returned to.
  [[nodiscard]] uint64_t first() const { return marks_.empty() ? now_ : marks_.front().step; }
  [[nodiscard]] uint64_t last() const { return last_; }
  [[nodiscard]] size_t bytes() const;

 private:
  struct Mark {
    uint64_t step;
    size_t commands;  ///< How many had been applied.
    size_t bytes;     ///< 0 at step 0, where the world holds the state.
    Snapshot snapshot;
  };
  void mark(const Simulation& simulation);
  void replay_due(Simulation& simulation);

  size_t cap_;
  std::vector<Mark> marks_;
  std::vector<std::pair<uint64_t, Command>> commands_;
  size_t applied_ = 0;
  uint64_t now_ = 0;
  uint64_t last_ = 0;
  uint64_t interval_ = 0;
  size_t expected_bytes_ = 0;
};

}  // namespace crowdsim::engine
