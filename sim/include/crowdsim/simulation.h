#pragma once
#include <cmath>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "crowdsim/compute.h"
#include "crowdsim/error.h"
#include "crowdsim/scenario.h"

namespace crowdsim {

struct Impl;

struct Person {
  uint32_t id = 0;    ///< From 1, in the order of the scenario's crowds.
  Position position;  ///< In the plan's coordinates.
  Position velocity;
  Position heading;  ///< The desired direction: a unit vector, or zero for someone who waits.
  double radius = 0;
  double desired_speed = 0;
  uint32_t floor = 0;  ///< In the order of the scenario's; on a stair, that at its nearer end.
  uint32_t state = 0;  ///< Index into Simulation::state_names(); 0 if there are none.
};

/// Of a counter or a gate.
struct Service {
  uint64_t served = 0;
  uint64_t queuing = 0;
  uint64_t longest_queue = 0;
  double mean_wait = 0;     ///< From joining the queue to being called.
  double mean_service = 0;  ///< From then until they are done.
};

struct Statistics {
  uint64_t step = 0;     ///< Stops counting once everyone has arrived.
  uint64_t spawned = 0;  ///< Always arrived + remaining.
  uint64_t arrived = 0;
  uint64_t remaining = 0;
  uint64_t to_enter = 0;         ///< Not yet spawned: their time has not come, or their spot is taken.
  uint64_t deferred = 0;         ///< Found their spot taken when their time came.
  uint64_t no_route = 0;         ///< Of those remaining: they wait because nothing leads to their goal.
  std::vector<uint64_t> exits;   ///< Arrivals, in the order of the scenario's exits. `arrived` also counts those who
                                 ///< left at a destination or were removed.
  std::vector<uint64_t> states;  ///< How many are in each.
  std::vector<Service> counters;
  double mean_speed = 0;
  double mean_forward_speed = 0;  ///< Along the desired direction.

  [[nodiscard]] double time() const { return static_cast<double>(step) / kStepsPerSecond; }
  [[nodiscard]] bool finished() const { return remaining == 0 && to_enter == 0; }
};

/// Why Simulation::run() returned.
enum class Ending { kFinished, kUntil, kStalled, kStopped };

/// Someone who joins a running simulation.
struct Newcomer {
  Position position;
  std::string crowd{};  ///< Gives their goal, size and speed. Empty: the first, or with none the usual person.
  std::optional<double> speed{};
  uint32_t floor = 0;
};

struct Steering {
  uint32_t id = 0;
  std::optional<Position> velocity;  ///< Desired. Nothing: back to their own goal.
};

/// The crowd in the memory where it is stepped. Row i holds the x and y of person i + 1, and is NaN for someone who is
/// not in the plan. The memory lasts as long as any copy of its pointer. After people are added or the back end
/// changes, ask again: the simulation may have moved on to other memory.
struct Arrays {
  size_t rows = 0;
  int gpu = -1;  ///< The CUDA device that holds them; -1 for the host.
  std::shared_ptr<const double> positions;
  std::shared_ptr<const float> velocities;
  std::shared_ptr<float> desired_velocities;  ///< Read by each step. NaN leaves a person to their own goal.
};

/// It stays on one floor.
struct Trip {
  Position from;
  Position to;
  uint32_t floor = 0;
};

/// The answers to some trips, in their order.
struct Paths {
  /// Between the centres of the first and the last route cell; infinite if there is no path.
  std::vector<double> lengths;
  std::vector<size_t> offsets;  ///< Path i is `points` from offsets[i] up to offsets[i + 1].
  std::vector<Position> points;
};

/// A goal of one person's own, on the floor that they are on.
struct Destination {
  uint32_t id = 0;
  Position position;
  bool leave = false;  ///< Whether they leave the plan there, or stay.
};

struct Look {
  Position from;
  Position to;
  Position facing{};  ///< A direction; zero looks all round.
  uint32_t floor = 0;
};

/// What limits sight, apart from walls, shut doors and hazards.
struct Eyes {
  double range = HUGE_VAL;
  double field_of_view = 360;  ///< In degrees, centred on the direction faced.
  bool bodies = false;         ///< Whether people block the view, other than those at its two ends.
};

struct VisibilityMap {
  Position origin;  ///< The low corner of the first cell.
  double cell = 0;
  size_t columns = 0;
  std::vector<uint8_t> seen;  ///< Row by row: 1 if the point can be seen from the cell's centre.
};

/// A crowd in a plan, advanced in steps of 1/60 s. Every change is applied between two steps.
/// Calls throw InputError or MachineError. One thread at a time may use an instance.
class Simulation {
 public:
  explicit Simulation(const Scenario& scenario, const Compute& compute = {});
  Simulation(Simulation&&) noexcept;
  Simulation& operator=(Simulation&&) noexcept;
  ~Simulation();

  /// On a GPU this returns before the steps are done; every call that reads the state waits for them.
  void step(int count = 1);
  /// Steps until all have arrived, until the time `until`, or until the crowd stalls.
  /// `watch` is called at the start and the end, and in between after at most as many steps as it returns; 0 stops.
  Ending run(std::optional<double> until = {}, const std::function<int(const Statistics&)>& watch = {});
  /// Orders the GPU's work with a cudaStream_t: it begins after what that stream holds, and what is put there later
  /// waits for it. Until this is called, arrays() are ordered with the default stream. The CPU ignores it.
  void set_stream(void* stream);

  [[nodiscard]] Statistics statistics() const;
  /// Those in the plan, ordered by id.
  [[nodiscard]] std::vector<Person> people() const;
  /// From the first call on, each step() and each change of the crowd updates them.
  [[nodiscard]] Arrays arrays();
  /// A floor with the stairs that touch it, as WKT.
  [[nodiscard]] std::string walkable(uint32_t floor = 0) const;
  /// The scenario's states and journeys, then those that these and the alarm imply. Empty if it has no behaviour.
  [[nodiscard]] const std::vector<std::string>& state_names() const;
  /// Covers the whole state, arrivals included, and not the order of storage.
  [[nodiscard]] uint64_t state_hash() const;

  /// What was repaired, ignored or guessed in the scenario.
  [[nodiscard]] const std::vector<std::string>& warnings() const;
  /// The CUDA device in use, which was the current one at the start and must be so in each call; -1 on the CPU.
  [[nodiscard]] int gpu() const;

  [[nodiscard]] const Model& model() const;
  void set_parameter(const std::string& name, double value);
  /// Moves the state to another back end.
  void set_compute(const Compute& compute);
  /// Back to step 0 with the scenario's crowds. Parameters keep their values, and steering ends.
  void reset();

  /// Adds all or none. Returns the id of the first; the others follow it, and no id is used twice before reset().
  uint32_t add_people(const std::vector<Newcomer>& newcomers);
  /// They count as arrived, at no exit. Those who are not in the plan are left out.
  void remove_people(const std::vector<uint32_t>& ids);
  /// Adds people on free spots of the crowds' areas, or removes some, until `count` are in the plan or it is
  /// full. Returns how many are in it.
  uint64_t set_population(uint64_t count);
  /// Until it is changed, this velocity replaces the one that their goal gives them. They still avoid others and walls,
  /// and leave if they come to their exit.
  void steer(const std::vector<Steering>& steerings);
  /// Makes people follow a path to a place instead of their goal. Those who are not in the plan are left out.
  void send(const std::vector<Destination>& destinations);

  /// Opens or shuts a door, or removes or brings back an obstacle. It blocks at once, and routes follow a little later.
  void set_door(const std::string& name, bool open);
  /// In people a second; infinity lifts the limit.
  void limit_flow(const std::string& door, double max_flow);
  /// Puts a new obstacle in the plan. This rebuilds the index of the walls, so one that the scenario names is quicker.
  /// It stays after reset(), but open: set_door() or adding it again brings it back.
  void add_obstacle(const std::string& name, const std::string& wkt, uint32_t floor = 0);
  /// Gives an obstacle or a door another area, at the same cost. It stays there after reset().
  void move_obstacle(const std::string& name, const std::string& wkt, uint32_t floor = 0);

  /// Switches one of the scenario's events on or off.
  void set_event(const std::string& name, bool on);

  /// Shortest paths over the route cells for a body of `radius`, with the doors as they are.
  [[nodiscard]] Paths find_paths(const std::vector<Trip>& trips, double radius = 0.18) const;

  /// 1 or 0 for each.
  [[nodiscard]] std::vector<uint8_t> can_see(const std::vector<Look>& looks, const Eyes& eyes = {}) const;
  /// From where a point can be seen, over the plan as far as the range reaches.
  [[nodiscard]] VisibilityMap visibility(Position point, double cell, const Eyes& eyes = {}, uint32_t floor = 0) const;

 private:
  friend struct Impl;
  explicit Simulation(std::unique_ptr<Impl> impl);

  std::unique_ptr<Impl> impl_;
};

}  // namespace crowdsim
