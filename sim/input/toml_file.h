#pragma once
#include <toml++/toml.h>

#include <string>

namespace crowdsim {

/// Keys come out in lower case, but for those that are a user's names. `file` is the name used in messages.
/// Throws InputError.
toml::table parse_toml(std::string_view text, const std::string& file);

/// "file:line:column"; empty for what was set from outside.
std::string place_of(const toml::source_region& source);

}  // namespace crowdsim
