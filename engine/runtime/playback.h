#pragma once
#include <atomic>
#include <deque>
#include <future>

#include "engine/runtime/history.h"
#include "engine/runtime/replay.h"
#include "engine/runtime/timestep.h"
#include "render/renderer.h"
#include "sim/api/internal.h"
#include "sim/api/results.h"

namespace crowdsim::engine {

/// What is played: a simulation or, with a replay, only its plan.
struct PlaybackSource {
  Simulation simulation;
  std::optional<Replay> replay{};
};

/// Runs `work`, and returns the message of what it throws, or "".
std::string attempt(const std::function<void()>& work);

/// A show that runs in real time. Commands wait for the next gap between two steps. One that fails leaves the
/// simulation as it was. Those that take long run in a thread of their own.
class Playback {
 public:
  Playback(PlaybackSource show, const Compute& compute, size_t history_bytes);
  Playback(const Playback&) = delete;
  Playback& operator=(const Playback&) = delete;
  ~Playback() { interrupt(); }

  /// Applies the waiting commands, then takes the steps that are due. Returns the stages of the last, if there was one.
  /// Without `live`, all that is done however long it takes.
  std::vector<StageTime> advance(double real_seconds, bool live = true);

  void step_once();
  void reset();
  /// To any time from the history's first on.
  void seek(double seconds);
  /// Ends a seek where it has come to.
  void interrupt() { interrupted_ = true; }
  void set_parameter(const std::string& name, double value);
  void set_event(const std::string& name, bool on);
  void set_door(const std::string& name, bool open);
  void set_backend(Compute::Backend backend);
  /// With any `origins`, as for migrate_state(), a run that is under way goes on in the new world.
  void replace(PlaybackSource next, std::vector<uint32_t> origins);

  /// While it is, only the world of simulation() may be read.
  [[nodiscard]] bool busy() const { return task_.valid(); }
  [[nodiscard]] bool idle() const { return !busy() && commands_.empty(); }
  [[nodiscard]] const Simulation& simulation() const { return source_.simulation; }
  [[nodiscard]] const World& world() const { return world_of(simulation()); }
  [[nodiscard]] bool is_replay() const { return source_.replay.has_value(); }
  [[nodiscard]] render::Moment moment() const;
  /// Changes whenever the world is replaced.
  [[nodiscard]] int world_number() const { return world_number_; }
  [[nodiscard]] const Compute& compute() const { return compute_; }
  /// The message of the last command that failed, once.
  std::string take_error() { return std::exchange(error_, {}); }

  /// How things stood when it was last not busy.
  struct Status {
    Statistics now;
    Model model;
    ShutDoors shut;
    uint64_t events = 0;
    std::string device;
    bool on_gpu = false;
    size_t bytes = 0;
    size_t history_bytes = 0;
    double earliest = 0;  ///< The times that seek() knows.
    double latest = 0;
    int steps_last_frame = 0;
  };
  [[nodiscard]] const Status& status() const { return status_; }
  /// Where a seek has come to.
  [[nodiscard]] double time_reached() const { return seconds_at(reached_); }

  bool paused = false;
  double speed = 1;

 private:
  /// Returns whether there were any.
  bool apply_commands(bool live);
  /// `then` follows in the caller's thread, if `work` succeeds.
  void start(std::function<void()> work, std::function<void()> then = {});
  void record(History::Command command);
  void go_to(uint64_t step);
  void refresh();

  PlaybackSource source_;
  Compute compute_;
  History history_;
  Status status_;
  Timestep timestep_;
  uint64_t replay_step_ = 0;
  std::deque<std::function<void()>> commands_;
  std::optional<uint64_t> wanted_step_;
  std::string error_;
  double step_ms_ = 0;
  int world_number_ = 0;
  std::atomic<bool> interrupted_ = false;
  std::atomic<uint64_t> reached_ = 0;
  std::function<void()> then_;
  std::future<void> task_;  ///< Last, so that it is waited for first.
};

}  // namespace crowdsim::engine
