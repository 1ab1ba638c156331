#pragma once
#include "sim/core/arena.h"
#include "sim/measure/setup.h"

namespace crowdsim {

/// This keeps one back end's measurements in the memory of its device, and does the host's part of measuring.
class Measurer {
 public:
  /// This is what a Measurer needs to know of its back end.
  struct Host {
    Arena& memory;
    PeriodicBoundary boundary;
    FloorAtlas atlas;
    const DoorState* door_states;  ///< They lie in `memory`.
    size_t ids;
    size_t slots;
    bool is_gpu;
  };

  /// `sums` must be fitted(). The set-up and the memory must outlive it.
  Measurer(const MeasureSetup& setup, const std::vector<Region>& doors, const MeasureSums& sums, const Host& host);

  [[nodiscard]] const MeasureView& view() const { return view_; }
  /// A back end calls this before each step. It empties the log of moves whenever that could otherwise overflow.
  void before_step();
  /// Records the moves in a range of slots, on the CPU. Threads may take different ranges at once.
  void record(const Body* before, const Body* after, const Mind* minds, int32_t begin, int32_t end,
              uint32_t step) const;

  /// Returns the sums of the areas in which anyone has been during the interval that ends at `step`.
  [[nodiscard]] std::vector<AreaSum> recent_areas(uint32_t step) const;
  [[nodiscard]] MeasureSums sums();

 private:
  void empty_log();
  void drop_repeats();

  const MeasureSetup& setup_;
  Arena& memory_;
  size_t ids_;
  MeasureView view_;
  size_t steps_in_log_ = 0;  ///< The log has room for everyone's move in so many steps.
  size_t steps_logged_ = 0;
  std::vector<FirstCrossing> crossings_;  ///< These come from the log. Those after the first `distinct_` may repeat.
  size_t distinct_ = 0;
};

}  // namespace crowdsim
