#pragma once
#include <functional>

#include "crowdsim/simulation.h"
#include "sim/core/stopwatch.h"

namespace crowdsim::engine {

/// Records the past of a run as keyframes, which are snapshots, and the commands between them. The simulation is
/// deterministic, so any step can be reached again from the keyframe before it.
class History {
 public:
  using Command = std::function<void(Simulation&)>;

  /// Whenever the keyframes exceed `cap` bytes, every second one is dropped.
  explicit History(size_t cap) : cap_(cap) {}

  /// Forgets everything, and starts at the simulation's present step.
  void begin(const Simulation& simulation);
  /// Applies a command and records it. What had followed this moment is forgotten.
  void apply(Simulation& simulation, const Command& command);
  /// Takes `count` steps, and replays the commands recorded for them. If `stages` is given, it receives the last step's
  /// profile.
  void step(Simulation& simulation, uint64_t count, std::vector<StageTime>* stages = nullptr);
  /// Restores the last keyframe at or before `step`, unless the simulation is already between the two.
  void approach(Simulation& simulation, uint64_t step);

  [[nodiscard]] uint64_t now() const { return now_; }
  /// The history can return to any step from first() to last().
  [[nodiscard]] uint64_t first() const { return keyframes_.empty() ? now_ : keyframes_.front().step; }
  [[nodiscard]] uint64_t last() const { return last_; }
  [[nodiscard]] size_t bytes() const;

 private:
  struct Keyframe {
    uint64_t step;
    size_t commands;  ///< This many commands had been applied.
    size_t bytes;
    std::optional<Snapshot> snapshot;  ///< Step 0 needs none, since the world holds that state.
  };
  void add_keyframe(const Simulation& simulation);
  void replay_due(Simulation& simulation);

  size_t cap_;
  Model start_model_;
  std::vector<Keyframe> keyframes_;
  std::vector<std::pair<uint64_t, Command>> commands_;
  size_t applied_ = 0;
  uint64_t now_ = 0;
  uint64_t last_ = 0;
  uint64_t interval_ = 0;
  size_t expected_bytes_ = 0;
};

}  // namespace crowdsim::engine
