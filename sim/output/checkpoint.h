#pragma once
#include "sim/api/results.h"
#include "sim/api/stall.h"
#include "sim/backend/backend.h"
#include "sim/output/trajectory.h"

namespace crowdsim {

inline constexpr uint32_t kCheckpointVersion = 1;

/// All that a run needs to go on as if it had never stopped.
struct Checkpoint {
  // What ran.
  std::string origin;               ///< The name of a built-in scene, the checksum of a plan, or empty for a TOML file.
  std::optional<std::string> text;  ///< As from scenario_source().
  Overrides overrides;              ///< Without those of a plan, which the text shows.
  uint64_t world = 0;               ///< Its fingerprint_of().

  // What was asked of it.
  std::optional<double> until;
  double frames_per_second = 0;
  TrajectoryFormat format = TrajectoryFormat::kSqlite;

  // How far it came.
  TrajectoryMark trajectory;
  std::vector<Timeline::Sample> samples;
  StallWatch::Memory stall;
  std::optional<Snapshot> snapshot;  ///< Without its model. Nothing before the first step.
};

/// Whole or not at all. Throws MachineError.
void save_checkpoint(const std::filesystem::path& file, const Checkpoint& checkpoint);
/// These throw InputError.
Checkpoint load_checkpoint(const std::filesystem::path& file);
Checkpoint parse_checkpoint(std::string_view bytes);

/// Covers what a scenario reads from other files: the plan and the people.
uint64_t fingerprint_of(const World& world);
/// Whether every list in it has the length, and every index the range, that this world needs.
bool fits(const Checkpoint& checkpoint, const World& world);

}  // namespace crowdsim
