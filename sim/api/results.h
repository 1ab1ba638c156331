// Turns the step's integer readings into results with units.
#pragma once
#include <algorithm>
#include <optional>

#include "crowdsim/simulation.h"
#include "sim/measure/measure.h"

namespace crowdsim {

inline double seconds_at(uint64_t step) { return static_cast<double>(step) / kStepsPerSecond; }
inline uint64_t first_step_from(double seconds) {
  return static_cast<uint64_t>(std::min(std::ceil(seconds * kStepsPerSecond - 1e-6), 1e18));
}

struct Passage {
  uint32_t id;  ///< From 1.
  uint32_t step;
  bool rightwards;
};

/// Per line: each person's first crossing, by time and then id.
std::vector<std::vector<Passage>> passages_of(const Simulation& simulation);

/// The steady part of a flow: from the crossing of rank ceil(0.1 N) to that of rank ceil(0.9 N).
struct Flow {
  double per_second;
  double from;  ///< s
  double to;
};
/// Nothing unless those two crossings are at different times.
std::optional<Flow> flow_of(const std::vector<Passage>& passages);

/// Means over time. The speed is that of everyone inside, so there is none while the area is empty.
struct Occupancy {
  double density = 0;
  std::optional<double> speed;
};

/// The running sums at the end of each interval of a run.
class Timeline {
 public:
  struct Sample {
    uint32_t step;
    uint64_t remaining;
    std::vector<uint32_t> exit_counts;
    std::vector<AreaSum> areas;
    std::vector<uint32_t> states;
  };

  /// Takes the first sample, unless it goes on from `earlier` ones.
  explicit Timeline(const Simulation& simulation, std::vector<Sample> earlier = {});

  /// The step at which the next sample is due.
  [[nodiscard]] uint64_t next_step() const;
  /// Call it then, and at the end of the run.
  void sample();

  [[nodiscard]] const std::vector<Sample>& samples() const { return samples_; }
  [[nodiscard]] Occupancy occupancy(size_t area, const Sample& from, const Sample& to) const;
  /// Between the samples nearest to two times.
  [[nodiscard]] Occupancy occupancy(size_t area, double from, double to) const;

 private:
  const Simulation& simulation_;
  std::vector<Sample> samples_;
};

struct MapResult {
  Position centre;
  double size;  ///< m^2
  double mean_density;
  double peak_density;  ///< The highest mean of one interval.
  double seconds_crowded;
  uint32_t level;
};
/// The cells on the floor, level by level and row by row.
std::vector<MapResult> map_of(const Simulation& simulation);

/// Fruin's level of service for walkways, from 'A' to 'F'.
char level_of_service(double density);

}  // namespace crowdsim
