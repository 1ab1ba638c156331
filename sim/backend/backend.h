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

/// These are the counts and sums that a back end reads back between two steps.
struct StepSummary {
  StepCounters counters;
  SpeedSums speed_sums;
  std::vector<uint32_t> exit_counts;
  std::vector<AreaSum> areas;
  std::vector<uint32_t> states;  ///< It holds the number of people in each state of the state machine.
};

/// These are the results of a batch of line-of-sight tests.
struct SightResults {
  std::vector<uint8_t> seen;
  double ms = 0;  ///< This time leaves out allocation and copies.
};

/// A back end holds a SimState on a CPU or a GPU, and steps it. The world must outlive it.
class Backend {
 public:
  Backend() = default;
  Backend(const Backend&) = delete;
  Backend& operator=(const Backend&) = delete;
  virtual ~Backend() = default;

  [[nodiscard]] virtual bool is_cuda() const = 0;
  [[nodiscard]] const char* name() const { return is_cuda() ? "cuda" : "cpu"; }
  /// Names the GPU, or the processor with the SIMD path and the threads in use.
  [[nodiscard]] virtual std::string device_name() const = 0;
  /// Returns the size of all that the step reads or writes, the world included.
  [[nodiscard]] virtual size_t bytes() const = 0;
  /// Returns the most slots that can be in use.
  [[nodiscard]] virtual size_t capacity() const = 0;
  /// Returns the number of ids, the spare ones included.
  [[nodiscard]] virtual size_t ids() const = 0;
  /// Returns the number of ids that are reserved for add() and not yet given out.
  [[nodiscard]] virtual size_t spare() const = 0;

  /// Takes `count` steps. A GPU may still be working on them when the call returns.
  virtual void step(int count) = 0;
  /// Takes one step, and returns its time in milliseconds.
  virtual double timed_step() = 0;
  /// Takes one step, and returns the time of each stage that ran.
  virtual std::vector<StageTime> profiled_step() = 0;
  /// Replaces the movement model. The new one must have the same range.
  virtual void set_movement_model(const MovementModel& law) = 0;
  /// Sets StepView::desired_velocities, which must lie in the memory of this back end's device.
  virtual void set_desired_velocities(const Vec* desired_velocities) = 0;
  /// Appends agents. Their ids must be the next unused spare ids.
  virtual void add(const std::vector<Body>& bodies, const std::vector<Mind>& minds) = 0;
  /// Removes agents. The list must hold at least one id, in ascending order.
  virtual void remove(const std::vector<uint32_t>& ids) = 0;
  virtual void export_agents(const ExportView& export_view) = 0;

  [[nodiscard]] virtual HostSystems& systems() = 0;
  /// Tests a line of sight along each ray. `facings` is empty, or holds one direction for each ray.
  virtual SightResults test_sight(const Vision& vision, const std::vector<Segment>& rays,
                                  const std::vector<Vec>& facings) = 0;

  [[nodiscard]] virtual StepSummary summary() = 0;
  /// Returns a state that holds only the counters, the bodies and the minds.
  [[nodiscard]] virtual SimState save_people() = 0;
  [[nodiscard]] virtual SimState save() = 0;
  [[nodiscard]] virtual MeasureSums measure_sums() = 0;
  /// Returns StepCounters::step, which stands while the plan is empty.
  [[nodiscard]] virtual uint32_t step_count() = 0;
  /// Returns those who arrived in this step or a later one, in any order. `step` must be at least 1.
  [[nodiscard]] virtual std::vector<Arrival> arrivals_from(uint32_t step) = 0;

  /// Writes sprite_of() for each slot, and returns the number written. `target` must have room for capacity() sprites,
  /// and may be device memory if this is a CUDA back end.
  virtual size_t write_sprites(Sprite* target, bool on_device) = 0;
  /// Returns the cudaStream_t on which the work is ordered, or null on the CPU. It starts no work and does not wait.
  [[nodiscard]] virtual void* stream() const { return nullptr; }
  /// These make later work wait for another stream, or that stream wait for the work so far. The host waits only for
  /// steps that a run of an ensemble has queued.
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
