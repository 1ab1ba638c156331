#pragma once
#include <toml++/toml.h>

#include <string>

namespace crowdsim {

/// Parses TOML, within the limit on nesting. It throws InputError, which names `file` with the line and the column.
toml::table parse_toml(std::string_view text, const std::string& file);

/// Returns "file:line:column", or an empty string for a value that was set from outside.
std::string source_location_of(const toml::source_region& source);

}  // namespace crowdsim
