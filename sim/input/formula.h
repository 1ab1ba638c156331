#pragma once
#include <map>
#include <string>

namespace crowdsim {

/// The names are in lower case, since a formula may spell them in any.
using Variables = std::map<std::string, double>;

/// Replaces each {formula} in `text` by its value. A formula has numbers, variables, + - * / and brackets. A text that
/// is just one formula keeps its braces, and then counts as a number. A mistake gives an InputError that names `where`.
std::string with_values(std::string_view text, const Variables& variables, const std::string& where);

}  // namespace crowdsim
