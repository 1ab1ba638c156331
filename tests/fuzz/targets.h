#pragma once
#include <map>
#include <string>

namespace crowdsim::test {

/// One for each parser of the project's own. Each may throw InputError, and nothing else, for any bytes.
const std::map<std::string, void (*)(const std::string&)>& fuzz_targets();

}  // namespace crowdsim::test
