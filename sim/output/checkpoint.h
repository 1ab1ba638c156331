#pragma once
#include "crowdsim/output.h"
#include "sim/api/run_log.h"

namespace crowdsim {

inline constexpr uint32_t kCheckpointVersion = 1;

/// This is the content of a checkpoint: all that a run needs to go on as if it had never stopped.
struct CheckpointData {
  struct Progress {
    SimState state;
    MeasureSums sums;
  };

  RunRecord run;
  uint64_t fingerprint = 0;  ///< It covers what a scenario reads from other files: the plan and the people.
  std::vector<Timeline::Sample> samples;
  StallWatch stall;
  std::optional<Progress> progress;  ///< A run that has not started has none.
};

/// Throws InputError if the bytes are no whole checkpoint.
CheckpointData parse_checkpoint(std::string_view bytes);

}  // namespace crowdsim
