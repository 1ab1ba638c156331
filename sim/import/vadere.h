#pragma once
#include "sim/import/imported_scenario.h"
#include "sim/import/json.h"

namespace crowdsim {

/// Converts a Vadere scenario. Its InputError does not name the file.
ImportedScenario read_vadere(const nlohmann::json& root);

/// A schedule says when a source's people come, as the keys of a [[source]].
struct VadereSchedule {
  std::string keys;
  double at_start = 0;  ///< This is their number if they all come at time 0, and otherwise 0.
};
/// Returns nothing if nobody comes before `finish`.
std::optional<VadereSchedule> vadere_schedule(const JsonValue& source, double finish);

/// Returns a target's waiting time as a TOML value, which is empty if nobody waits there.
std::string vadere_wait(const JsonValue& target);

}  // namespace crowdsim
