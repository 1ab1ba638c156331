// A run begins at the start of a scenario, or at a checkpoint.
#pragma once
#include "crowdsim/output.h"
#include "tools/cli/commands.h"

namespace crowdsim::cli {

struct Start {
  Simulation simulation;
  RunRecord record;               ///< It has the options of this run.
  std::optional<DensityMap> map;  ///< Only a run that was begun by version 0.1 can have none.
};

/// With `in_place`, the run goes on in the folder that it stopped in. Throws InputError if the checkpoint is another
/// run's.
Start start_of_run(const Setup& setup, const RunOptions& options, bool in_place);

}  // namespace crowdsim::cli
