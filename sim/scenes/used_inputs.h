#pragma once
#include <filesystem>

#include "crowdsim/scenario.h"

namespace crowdsim {

/// Returns a scenario file and the files that it names, by name, cut down to what a run uses, so that they can be sent
/// to others. Comments, unused variables, the ground image and a people file's other columns are gone, and a drawing is
/// replaced by the floor that was found in it. They give the same run under `overrides`, whatever values its settings
/// have. A drawing whose reading those settings may change has no content. Throws InputError.
std::map<std::string, std::optional<std::string>> used_inputs(const std::filesystem::path& scenario_file,
                                                              const Overrides& overrides);

}  // namespace crowdsim
