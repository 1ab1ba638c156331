#pragma once
#include <optional>

#include "crowdsim/simulation.h"
#include "sim/core/vec.h"

namespace crowdsim {

struct World;

/// A place where people are stuck.
struct Jam {
  Position position;
  uint64_t people = 0;
  uint32_t floor = 0;
};

/// Tells a crowd that can no longer move from one that is slow: for a whole minute nobody has arrived or entered,
/// no person, door, event or timer is still due, and nobody has come nearer to their goal than before, or to a new
/// place.
class StallWatch {
 public:
  static constexpr int kInterval = 30 * kStepsPerSecond;

  struct Memory {
    uint64_t events = 0;
    int32_t quiet_intervals = 0;
    // Per id.
    std::vector<float> least_way_left;
    std::vector<std::vector<Point>> places;
  };

  StallWatch() = default;
  explicit StallWatch(Memory memory) : memory_(std::move(memory)) {}
  [[nodiscard]] const Memory& memory() const { return memory_; }

  /// Call it whenever the step count is a multiple of kInterval. It reads the crowd only while nobody arrives.
  bool stalled(const Simulation& simulation, const Statistics& now);

 private:
  bool anyone_gained(const Simulation& simulation);

  Memory memory_;
};

/// Throws InputError if some people can never arrive.
void require_an_end(const World& world);

/// The five most crowded places, largest first.
std::vector<Jam> find_jams(const Simulation& simulation);

}  // namespace crowdsim
