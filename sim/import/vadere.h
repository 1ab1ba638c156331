#pragma once
#include "sim/import/imported_scenario.h"
#include "sim/import/json.h"

namespace crowdsim {

/// Converts a Vadere scenario. Its InputError does not name the file.
ImportedScenario read_vadere(const nlohmann::json& root, const PlanOptions& options = {});

/// A schedule says when a source's people come, as the keys of a [[source]].
struct VadereSchedule {
  std::string keys;
  double at_start = 0;   ///< This is their number if they all come at time 0, and otherwise 0.
  std::string remark{};  ///< It says what of Vadere's schedule is lost, if anything.
};
/// Returns nothing if nobody comes before `finish`. A source counts groups, which have this mean size.
std::optional<VadereSchedule> vadere_schedule(const JsonValue& source, double finish, double group_size);

/// Returns a target's waiting time as a TOML value, which is empty if nobody waits there.
std::string vadere_wait(const JsonValue& target);

}  // namespace crowdsim
