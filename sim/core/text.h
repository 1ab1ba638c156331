// These functions give error messages a common wording, and read words and numbers.
#pragma once
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "crowdsim/error.h"
#include "crowdsim/scenario.h"

namespace crowdsim {

/// Puts a user's text in quotes, shortens it if it is long, and makes control characters visible.
std::string in_quotes(std::string_view text);

/// Returns "unknown KIND 'word'; did you mean 'nearest'?". If no known word is near, the message lists the known words.
std::string unknown(std::string_view kind, std::string_view word, const std::vector<std::string>& known);

template <class Named>
std::vector<std::string> names_of(const std::vector<Named>& all) {
  std::vector<std::string> names;
  names.reserve(all.size());
  for (const Named& one : all) names.push_back(one.name);
  return names;
}

/// Returns the element that has the given name. Throws InputError if there is none.
template <class Named>
const Named& find_named(const std::vector<Named>& all, const Text& name, const std::string& kind) {
  for (const Named& one : all) {
    if (one.name == name.value) return one;
  }
  throw InputError(name.place, unknown(kind, name.value, names_of(all)));
}

/// Returns the index of `name` in `names`. Throws InputError if it is not there.
uint32_t index_in(const std::vector<std::string>& names, const Text& name, std::string_view kind);

/// Writes 1234567 as "1,234,567".
std::string with_commas(uint64_t number);

/// Writes a hash as 16 hexadecimal digits.
std::string hash_text(uint64_t hash);

/// Returns "1 person", "2 people" and so on.
std::string count_of_people(uint64_t number);

/// Returns a number with a noun in its regular plural, such as "1 layer" or "2 layers".
std::string count_of(uint64_t number, std::string_view noun);

/// Lists up to `most` names and counts the rest, as in "'a', 'b' and 3 more".
std::string listed(const std::vector<std::string>& names, size_t most = 8);

/// Lowers ASCII letters and leaves other bytes alone.
std::string lower_case(std::string_view text);

/// Parses a finite number, which may have a decimal point or a decimal comma. Returns nothing if the text holds
/// anything else.
std::optional<double> number_from(std::string_view text);

/// Quotes and escapes any text as a TOML string.
std::string toml_string(const std::string& text);

}  // namespace crowdsim
