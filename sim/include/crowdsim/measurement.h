/// @file
/// These are the records in which a Simulation reports what it measured. docs/measurement.md defines each quantity.
/// Times are in seconds, densities in people per m², and speeds in m/s.
#pragma once
#include <cstdint>
#include <optional>
#include <vector>

#include "crowdsim/compute.h"
#include "crowdsim/scenario.h"

namespace crowdsim {

/// This index stands for no exit, or for no crowd.
inline constexpr uint32_t kNoIndex = UINT32_MAX;

/// One person left the plan.
struct Arrival {
  uint32_t id = 0;
  uint32_t step = 0;         ///< They left at the end of this step.
  uint32_t exit = kNoIndex;  ///< It is kNoIndex for those who left at a destination or were removed.

  [[nodiscard]] double time() const { return seconds_at(step); }
};

/// These are the times of one person's way. What has not happened yet is NaN.
struct TravelTime {
  uint32_t id = 0;
  uint32_t crowd = kNoIndex;  ///< It is kNoIndex for those whom set_population() added, or who joined no crowd.
  uint32_t level = 0;         ///< They started on this floor or stair of the Layout.
  uint32_t exit = kNoIndex;
  double entered = 0;
  double started = NAN;  ///< Their pre-movement ended at this time.
  double arrived = NAN;
  double due = 0;    ///< They were to enter at this time, which is earlier than `entered` if their spot was taken.
  double delay = 0;  ///< Waiting for that spot put off their start by so long.

  /// Returns the time from when they were ready to set off until they arrived, which includes the wait to enter.
  [[nodiscard]] double duration() const { return arrived - started + delay; }
  [[nodiscard]] double entry_wait() const { return entered - due; }
};

/// This sums up the wait to enter, over all who were due after the start. A wait that goes on counts until now.
struct EntryWaits {
  uint64_t waiting = 0;  ///< So many are due and have not entered.
  double mean = 0;
  double longest = 0;
};

class Simulation;
/// Returns how long people have waited outside the plan because their spot was taken.
CROWDSIM_API EntryWaits entry_waits(const Simulation& simulation);

/// One person crossed a counting line for the first time.
struct Crossing {
  uint32_t id = 0;
  uint32_t step = 0;
  bool rightwards = true;  ///< They went from left to right, for someone who looks along the line.

  [[nodiscard]] double time() const { return seconds_at(step); }
};

/// So many people a second passed between two times, apart from any idle time.
struct Flow {
  double per_second = 0;
  double from = 0;
  double to = 0;
};

/// Returns the flow while people come. Idle times split the crossings, which must be in order of time, into waves. Each
/// counts from its crossing of rank ceil(0.1 N) to that of rank ceil(0.9 N), which leaves out the start and the
/// stragglers. There is no flow unless those two are at different times in some wave.
CROWDSIM_API std::optional<Flow> steady_flow(const std::vector<Crossing>& crossings);

/// This is one line's count at the end of an interval, with its mean flow during that interval.
struct LineSample {
  double time = 0;
  uint64_t crossed = 0;
  double flow = 0;
};

/// These are one area's means over the span that ends at `time`.
struct AreaSample {
  double time = 0;
  double density = 0;
  double speed = NAN;  ///< It is the mean of everyone inside, and NaN if nobody was.
};

/// These are the counts of Statistics at one time.
struct CountSample {
  double time = 0;
  uint64_t remaining = 0;
  uint64_t arrived = 0;
  std::vector<uint64_t> exits;
  std::vector<uint64_t> states;
};

/// This is one cell of the density map, or heat map, over the whole run.
struct DensityCell {
  Position centre;
  double area = 0;  ///< So many m² of it are free now.
  double mean_density = 0;
  double peak_density = 0;         ///< It is the highest mean of one interval.
  double seconds_crowded = 0;      ///< The density was above the map's threshold for so long.
  uint32_t level = 0;              ///< The cell lies on this floor or stair of the Layout.
  double peak_pressure = NAN;      ///< This is the highest Person::pressure of anyone in it, in N/m.
  double seconds_dangerous = NAN;  ///< The intervals in which it reached kDangerousPressure last so long together.
  double dangerous_from = NAN;     ///< The first of them began at this time.
};

/// A pressure of so many N/m or more counts as dangerous. docs/measurement.md says what that rests on.
inline constexpr double kDangerousPressure = 1000;

/// Returns Fruin's level of service for walkways at this density, from 'A' to 'F'.
CROWDSIM_API char level_of_service(double density);

/// So many people stand in one square of 10 m, and this is their mean position.
struct Jam {
  Position position;
  uint64_t people = 0;
  uint32_t floor = 0;
};

}  // namespace crowdsim
