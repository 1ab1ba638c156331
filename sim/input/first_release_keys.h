#pragma once
#include <toml++/toml.h>

namespace crowdsim {

/// Brings the keys of a stored scenario into lower case, as the first release did with every scenario. The names of
/// weighted choices stay as they are. It throws InputError if a key is then given twice. See core/first_release.h.
void lower_first_release_keys(toml::table& root);

}  // namespace crowdsim
