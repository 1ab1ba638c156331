#pragma once
#include <memory>
#include <string>

#include "crowdsim/compute.h"
#include "crowdsim/measurement.h"
#include "crowdsim/scenario.h"
#include "sim/core/stopwatch.h"
#include "sim/measure/measure.h"
#include "sim/model/models.h"
#include "sim/model/sprite.h"
#include "sim/nav/device.h"
#include "sim/step/export.h"
#include "sim/step/state.h"

namespace crowdsim {

class HostSystems;
struct World;

struct StepSummary {
  StepCounters counters;
  SpeedSums speed_sums;
  std::vector<uint32_t> exit_counts;
  std::vector<AreaSum> areas;
  std::vector<uint32_t> states;  ///< How many are in each.
};

struct SightResults {
  std::vector<uint8_t> seen;
  double ms = 0;  ///< Without allocation and copies.
};

/// Holds a SimState and steps it. The world must outlive it.
class Backend {
 public:
  Backend() = default;
  Backend(const Backend&) = delete;
  Backend& operator=(const Backend&) = delete;
  virtual ~Backend() = default;

  [[nodiscard]] virtual bool is_cuda() const = 0;
  [[nodiscard]] const char* name() const { return is_cuda() ? "cuda" : "cpu"; }
  /// The card, or the processor with the SIMD path and the threads in use.
  [[nodiscard]] virtual std::string device_name() const = 0;
  /// All that the step reads or writes, the world included.
  [[nodiscard]] virtual size_t bytes() const = 0;
  /// The most slots that can be in use.
  [[nodiscard]] virtual size_t capacity() const = 0;
  /// The spare ones included.
  [[nodiscard]] virtual size_t ids() const = 0;
  [[nodiscard]] virtual size_t spare() const = 0;

  virtual void step(int count) = 0;
  virtual double timed_step() = 0;
  virtual std::vector<StageTime> profiled_step() = 0;
  /// The new law must have the same range.
  virtual void set_law(const MovementModel& law) = 0;
  /// Sets StepView::wishes, which must lie in this back end's kind of memory.
  virtual void set_desired_velocities(const Vec* desired_velocities) = 0;
  /// They must have the first of the spare ids.
  virtual void add(const std::vector<Body>& bodies, const std::vector<Mind>& minds) = 0;
  /// Ascending, and at least one.
  virtual void remove(const std::vector<uint32_t>& ids) = 0;
  virtual void export_agents(const ExportView& export_view) = 0;

  [[nodiscard]] virtual HostSystems& systems() = 0;
  /// `facings` has one for each ray, or none.
  virtual SightResults test_sight(const Vision& vision, const std::vector<Segment>& rays,
                                  const std::vector<Vec>& facings) = 0;

  [[nodiscard]] virtual StepSummary summary() = 0;
  /// With only the counters, the bodies and the minds.
  [[nodiscard]] virtual SimState save_people() = 0;
  [[nodiscard]] virtual SimState save() = 0;
  [[nodiscard]] virtual MeasureSums measure_sums() = 0;
  /// Returns StepCounters::step, which stands while the plan is empty.
  [[nodiscard]] virtual uint32_t step_count() = 0;
  /// Returns those who arrived in this step or a later one, in any order. `step` must be at least 1.
  [[nodiscard]] virtual std::vector<Arrival> arrivals_from(uint32_t step) = 0;

  /// Writes sprite_of() each slot, and returns how many. `target` has room for capacity(), and may be device memory
  /// if this is a CUDA back end.
  virtual size_t write_sprites(Sprite* target, bool on_device) = 0;
  /// The cudaStream_t on which the work is ordered, if there is one.
  [[nodiscard]] virtual void* stream() const { return nullptr; }
  /// These order it with another stream, without making the host wait.
  virtual void run_after(void* /*stream*/) {}
  virtual void run_before(void* /*stream*/) {}
};

/// Picks those of arrivals_from() from the records of all ids.
inline std::vector<Arrival> select_arrivals(const std::vector<ArrivalRecord>& records, uint32_t step) {
  std::vector<Arrival> arrivals;
  for (uint32_t id = 0; id < records.size(); ++id) {
    if (records[id].step >= step) arrivals.push_back({id + 1, records[id].step, records[id].exit});
  }
  return arrivals;
}

}  // namespace crowdsim
