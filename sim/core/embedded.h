#pragma once
#include <map>
#include <string_view>

namespace crowdsim {

/// Files compiled into the program, by file name. The build generates these functions.
using EmbeddedFiles = std::map<std::string_view, std::string_view>;
const EmbeddedFiles& embedded_assets();
const EmbeddedFiles& embedded_shaders();

}  // namespace crowdsim
