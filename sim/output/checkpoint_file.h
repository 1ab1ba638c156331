// These functions turn a checkpoint's content into a file of named columns, and back.
#pragma once
#include "crowdsim/output.h"
#include "sim/api/run_log.h"

namespace crowdsim {

inline constexpr uint32_t kCheckpointVersion = 2;

/// This is the content of a checkpoint: all that a run needs to go on as if it had never stopped.
struct CheckpointData {
  RunRecord run;
  uint32_t law_version = 0;
  /// It covers the plan and how the people were placed, so it holds only under the same version of the law.
  uint64_t fingerprint = 0;
  std::optional<uint32_t> plan_checksum;  ///< It holds under any law. Version 1 has none.
  // The rest is empty for a run that has not started.
  std::vector<Timeline::Sample> samples;
  StallWatch stall;
  SimState state;
  MeasureSums sums;
};

/// Replaces the file whole or not at all. Throws MachineError.
void write_checkpoint(const std::filesystem::path& file, const CheckpointData& checkpoint);
/// These read any version, and throw InputError if it is no whole checkpoint.
CheckpointData read_checkpoint(const std::filesystem::path& file);
CheckpointData parse_checkpoint(std::string_view bytes);

}  // namespace crowdsim
