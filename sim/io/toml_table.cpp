#include "sim/io/toml_table.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <sstream>

#include "sim/core/text.h"
#include "sim/error.h"

namespace crowdsim {
namespace {

std::string place_of(const toml::source_region& source) {
  return fmt::format("{}:{}:{}", source.path ? *source.path : "", source.begin.line, source.begin.column);
}

}  // namespace

toml::table parse_toml(std::string_view text, const std::string& file) {
  try {
    return toml::parse(text, file);
  } catch (const toml::parse_error& error) {
    throw InputError(place_of(error.source()), std::string(error.description()));
  }
}

std::string TomlValue::place() const { return place_of(node_->source()); }

void TomlValue::refuse(const std::string& cause) const { throw InputError(place(), cause); }

void TomlValue::expected(const std::string& what) const {
  std::ostringstream found;
  if (const auto* text = node_->as_string()) {
    found << "the text " << in_quotes(text->get());
  } else if (node_->is_value()) {
    node_->visit([&](const auto& value) { found << value; });
  } else {
    found << (node_->is_table() ? "a table" : fmt::format("a list of {}", node_->as_array()->size()));
  }
  refuse(fmt::format("'{}' must be {}, not {}", key_, what, found.str()));
}

double TomlValue::number(Limits limits) const {
  const double value = node_->is_number() ? node_->value_or(double{NAN}) : NAN;
  if (value >= limits.min && value <= limits.max) return value;
  expected(std::isinf(limits.max) ? "a number" : fmt::format("a number from {} to {}", limits.min, limits.max));
}

uint64_t TomlValue::whole_number(uint64_t max) const {
  const int64_t value = node_->is_number() ? node_->value_or(int64_t{-1}) : -1;
  if (value < 0 || static_cast<uint64_t>(value) > max) expected("a whole number from 0 to " + with_commas(max));
  return static_cast<uint64_t>(value);
}

bool TomlValue::flag() const {
  if (!node_->is_boolean()) expected("true or false");
  return node_->value_or(false);
}

double TomlValue::power_of_two(Limits limits) const {
  std::vector<double> allowed{limits.min};
  while (allowed.back() < limits.max) allowed.push_back(2 * allowed.back());
  const double value = node_->is_number() ? node_->value_or(0.0) : 0;
  if (std::ranges::count(allowed, value) == 0) expected(fmt::format("one of {}", fmt::join(allowed, ", ")));
  return value;
}

Text TomlValue::text() const {
  const auto* text = node_->as_string();
  if (text == nullptr) expected("text in quotes");
  if (text->get().empty()) refuse(fmt::format("'{}' must not be empty", key_));
  return {text->get(), place()};
}

size_t TomlValue::choice(const std::vector<std::string>& words) const {
  const std::string word = text().value;
  const auto found = std::ranges::find(words, word);
  if (found == words.end()) refuse(unknown("'" + key_ + "'", word, words));
  return static_cast<size_t>(found - words.begin());
}

std::vector<TomlValue> TomlValue::items() const {
  const toml::array* list = node_->as_array();
  if (list == nullptr) return {*this};
  std::vector<TomlValue> all;
  for (const toml::node& item : *list) all.emplace_back(item, key_);
  return all;
}

std::vector<Text> TomlValue::texts() const {
  std::vector<Text> all;
  for (const TomlValue& item : items()) all.push_back(item.text());
  return all;
}

Position TomlValue::position() const {
  const toml::array* list = node_->as_array();
  if (list == nullptr || list->size() != 2) expected("[x, y]");
  constexpr Limits kCoordinate{-1e9, 1e9};
  return {TomlValue((*list)[0], key_).number(kCoordinate), TomlValue((*list)[1], key_).number(kCoordinate)};
}

const toml::table& TomlValue::table() const {
  const toml::table* table = node_->as_table();
  if (table == nullptr) expected(fmt::format("a table, written [{}]", key_));
  return *table;
}

void TomlValue::expect_table(const std::vector<std::string>& keys) const {
  for (const auto& [key, value] : table()) {
    if (std::ranges::find(keys, key.str()) == keys.end())
      throw InputError(place_of(key.source()), unknown("key", key.str(), keys));
  }
}

std::optional<TomlValue> TomlValue::find(const std::string& key) const {
  const toml::node* node = table().get(key);
  return node == nullptr ? std::nullopt : std::optional(TomlValue(*node, key));
}

TomlValue TomlValue::get(const std::string& key) const {
  if (auto value = find(key)) return *value;
  refuse(fmt::format("the {} needs '{}'", key_, key));
}

std::string TomlValue::one_of(const std::vector<std::string>& keys) const {
  std::string found;
  for (const std::string& key : keys) {
    if (!find(key)) continue;
    if (!found.empty()) get(key).refuse(fmt::format("give '{}' or '{}', not both", found, key));
    found = key;
  }
  if (found.empty()) refuse(fmt::format("the {} needs '{}'", key_, fmt::join(keys, "' or '")));
  return found;
}

std::vector<TomlValue> TomlValue::tables(const std::string& key) const {
  const toml::node* node = table().get(key);
  if (node == nullptr) return {};
  const toml::array* list = node->as_array();
  if (list == nullptr || !(list->empty() || list->is_array_of_tables()))
    get(key).expected(fmt::format("written [[{}]]", key));
  std::vector<TomlValue> all;
  for (const toml::node& item : *list) all.emplace_back(item, key);
  return all;
}

}  // namespace crowdsim
