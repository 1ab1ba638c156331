#pragma once
#include "sim/import/roles.h"

namespace crowdsim {

/// Gives the final roles to the areas of a map that depend on their size or their neighbours. They come as "rooms",
/// as "walled" if an option makes walls of a layer that is not named for them, and as "buildings" on open ground.
void settle_map_areas(Roles& roles, std::vector<std::string>& notes);

}  // namespace crowdsim
