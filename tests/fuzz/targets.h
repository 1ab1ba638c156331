#pragma once
#include <map>
#include <string>

namespace crowdsim::test {

/// Each parser of the project has a target. For any bytes, it may throw InputError and nothing else.
const std::map<std::string, void (*)(const std::string&)>& fuzz_targets();

}  // namespace crowdsim::test
