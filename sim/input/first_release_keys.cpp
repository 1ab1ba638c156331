#include "sim/input/first_release_keys.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "sim/core/text.h"
#include "sim/input/toml_file.h"

namespace crowdsim {
namespace {

/// In the first release, these were the keys below the top level whose values could be tables with keys of their own.
constexpr std::array kNestedTables{"after",    "batches", "delay",       "groups",  "layers",
                                   "max_flow", "next",    "premovement", "profile", "radius",
                                   "rate",     "service", "speed",       "stops",   "wait"};

/// Lists such as [[Exit]] and [[exit]] are merged in the order of the file.
void lower_key(toml::table& table, const toml::key& key) {
  const std::string lower = lower_case(key.str());
  toml::node& value = *table.get(key.str());
  toml::node* other = table.get(lower);
  if (other == nullptr) {
    value.visit([&](auto& typed) { table.insert(toml::key(lower, key.source()), std::move(typed)); });
  } else if (other->is_array_of_tables() && value.is_array_of_tables()) {
    toml::array& all = *other->as_array();
    for (toml::node& item : *value.as_array()) {
      const auto before = [&](const toml::node& one) { return one.source().begin < item.source().begin; };
      auto position = all.cend();
      while (position != all.cbegin() && !before(*(position - 1))) --position;
      all.insert(position, std::move(*item.as_table()));
    }
  } else {
    throw InputError(source_location_of(key.source()), fmt::format("{} is given twice", in_quotes(lower)));
  }
  table.erase(key.str());
}

void lower_keys(toml::node& node, bool is_root) {
  if (toml::array* list = node.as_array()) {
    for (toml::node& item : *list) lower_keys(item, false);
  }
  toml::table* table = node.as_table();
  if (table == nullptr) return;
  std::vector<toml::key> others;
  for (const auto& [key, value] : *table) {
    if (lower_case(key.str()) != key.str()) others.push_back(key);
  }
  for (const toml::key& key : others) lower_key(*table, key);
  for (auto&& [key, value] : *table) {
    if (is_root || std::ranges::count(kNestedTables, key.str()) > 0) lower_keys(value, false);
  }
}

}  // namespace

void lower_first_release_keys(toml::table& root) { lower_keys(root, true); }

}  // namespace crowdsim
