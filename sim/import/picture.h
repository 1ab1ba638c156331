#pragma once
#include "sim/import/imported_scenario.h"

namespace crowdsim {

/// A bitmap holds which pixels of a picture are floor, run-length encoded by row from the top down.
class Bitmap {
 public:
  /// Appends a row. It throws InputError if there are too many runs for a plan.
  void add_row(const std::vector<bool>& floor);
  /// Traces the floor's contours, with (0, 0) at the bottom left. Pixels that meet only at a corner are not connected.
  [[nodiscard]] ImportedScenario traced(double metres_per_pixel, const PlanOptions& options = {}) const;

 private:
  struct Run {
    int32_t from;
    int32_t to;
  };
  class Tracer;

  std::vector<Run> runs_;
  std::vector<size_t> row_starts_{0};
};

/// Reads a picture in which whatever is light or transparent is floor. It throws InputError for a bad file or scale.
ImportedScenario read_picture(const PlanRequest& request);

}  // namespace crowdsim
