#pragma once
#include <functional>
#include <future>

#include "engine/timestep.h"
#include "sim/simulation.h"

namespace crowdsim::engine {

/// What to simulate, and on what.
struct Setup {
  std::string scenario;
  Overrides overrides;
  Compute compute;

  [[nodiscard]] Simulation load() const { return Simulation(load_scenario(scenario, overrides), compute); }
};

/// A simulation that runs in real time. Commands wait for the next gap between two steps. One that fails leaves the
/// simulation as it was, and says why in notice().
class Playback {
 public:
  explicit Playback(Setup setup);

  /// Applies the waiting commands, then takes the steps that are due. Returns the stages of the last, if there was one.
  /// Without `hold_frame_rate`, every step that is due is taken however long that takes.
  std::vector<StageTime> advance(double real_seconds, bool hold_frame_rate = true);

  void step_once();
  void reset();
  void set_parameter(const std::string& name, double value);
  void set_event(const std::string& name, bool on);
  /// Simulates so many seconds in one frame.
  void skip(double seconds);
  void set_door(const std::string& name, bool open);
  void set_device(Compute::Device device);
  /// A scene that grows with its crowd starts anew at the new size if its plan is much too small.
  void set_population(uint64_t count);

  [[nodiscard]] const Simulation& simulation() const { return simulation_; }
  [[nodiscard]] const Statistics& statistics() const { return statistics_; }
  /// Changes whenever the world is replaced.
  [[nodiscard]] int world_number() const { return world_number_; }
  [[nodiscard]] double seconds_behind() const { return paused ? 0 : timestep_.seconds_behind(); }
  [[nodiscard]] int steps_last_frame() const { return steps_last_frame_; }
  /// What the memory and the plan allow.
  [[nodiscard]] uint64_t most_people() const { return most_people_; }
  [[nodiscard]] bool loading() const { return next_.valid(); }
  [[nodiscard]] const std::string& notice() const { return notice_; }

  bool paused = false;
  double speed = 1;

 private:
  /// Returns whether there were any.
  bool apply_commands();
  void adopt_next();
  void find_limit();

  Setup setup_;
  Simulation simulation_;
  Statistics statistics_;
  Timestep timestep_;
  std::vector<std::function<void()>> commands_;
  std::future<Simulation> next_;
  std::string notice_;
  uint64_t most_people_ = 0;
  double step_ms_ = 0;
  int steps_last_frame_ = 0;
  int world_number_ = 0;
};

}  // namespace crowdsim::engine
