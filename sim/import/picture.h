#pragma once
#include "sim/import/imported_scenario.h"

namespace crowdsim {

/// Which pixels of a picture are floor, as stretches of its rows from the top down.
class Bitmap {
 public:
  /// Throws InputError if there are too many stretches for a plan.
  void add_row(const std::vector<bool>& floor);
  /// With (0, 0) at the bottom left. Pixels that meet only at a corner are not joined.
  [[nodiscard]] ImportedScenario traced(double metres_per_pixel) const;

 private:
  struct Run {
    int32_t from;
    int32_t to;
  };
  class Tracer;

  std::vector<Run> runs_;
  std::vector<size_t> row_starts_{0};
};

/// What is light or transparent is floor. Throws InputError.
ImportedScenario read_picture(const PlanRequest& request);

}  // namespace crowdsim
