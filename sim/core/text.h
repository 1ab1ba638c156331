// Wording that messages share, and the reading of words and numbers.
#pragma once
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "crowdsim/error.h"
#include "crowdsim/scenario.h"

namespace crowdsim {

/// A user's text in quotes, shortened, with control characters made visible.
std::string in_quotes(std::string_view text);

/// "unknown KIND 'word'; did you mean 'nearest'?", or with the list of known words if none is near.
std::string unknown(std::string_view kind, std::string_view word, const std::vector<std::string>& known);

template <class Named>
std::vector<std::string> names_of(const std::vector<Named>& all) {
  std::vector<std::string> names;
  names.reserve(all.size());
  for (const Named& one : all) names.push_back(one.name);
  return names;
}

/// Throws InputError if none has that name.
template <class Named>
const Named& find_named(const std::vector<Named>& all, const Text& name, const std::string& kind) {
  for (const Named& one : all) {
    if (one.name == name.value) return one;
  }
  throw InputError(name.place, unknown(kind, name.value, names_of(all)));
}

/// Throws InputError if it is none of them.
uint32_t index_in(const std::vector<std::string>& names, const Text& name, std::string_view kind);

/// 1234567 as "1,234,567".
std::string with_commas(uint64_t number);

/// 16 hexadecimal digits.
std::string hash_text(uint64_t hash);

/// "1 person", "2 people".
std::string count_of_people(uint64_t number);

/// "1 layer", "2 layers".
std::string count_of(uint64_t number, std::string_view noun);

/// "'a', 'b' and 3 more".
std::string listed(const std::vector<std::string>& names, size_t most = 8);

/// Of ASCII letters.
std::string lower_case(std::string_view text);

/// A finite number with a decimal point or comma, and nothing else.
std::optional<double> number_from(std::string_view text);

/// Any text as a TOML string.
std::string toml_string(const std::string& text);

}  // namespace crowdsim
