#pragma once
#include "sim/import/imported_scenario.h"
#include "sim/import/json.h"

namespace crowdsim {

/// Throws InputError, without the file's name.
ImportedScenario read_vadere(const nlohmann::json& root);

/// When a source's people come, as the keys of a [[source]].
struct VadereSchedule {
  std::string keys;
  double at_start = 0;  ///< Their number, if they all come at time 0.
};
/// Nothing if nobody comes before `finish`.
std::optional<VadereSchedule> vadere_schedule(const JsonValue& source, double finish);

/// As a TOML value; empty if nobody waits at this target.
std::string vadere_wait(const JsonValue& target);

}  // namespace crowdsim
