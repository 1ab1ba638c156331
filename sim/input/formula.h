#pragma once
#include <map>
#include <string>

namespace crowdsim {

using Variables = std::map<std::string, double>;

/// Replaces each {formula} in `text` by its value. A formula has numbers, variables, + - * / and brackets. A text that
/// is just one keeps its braces, and then counts as a number. Throws InputError, which names `place`.
std::string with_values(std::string_view text, const Variables& variables, const std::string& place);

}  // namespace crowdsim
