#include "sim/input/settings.h"

#include <fmt/format.h>

#include "sim/core/limits.h"
#include "sim/core/text.h"
#include "sim/input/formula.h"
#include "sim/input/toml_table.h"

namespace crowdsim {
namespace {

/// Returns the key of [variables] that is `name` in any letter case.
std::optional<std::string> variable_named(const toml::table& root, const std::string& name) {
  const toml::table* variables = root["variables"].as_table();
  if (variables == nullptr) return {};
  for (const auto& [key, value] : *variables) {
    if (lower_case(key.str()) == lower_case(name)) return std::string(key.str());
  }
  return {};
}

/// Follows a setting's path as far as the table or list that holds its number.
class SettingPath {
 public:
  SettingPath(toml::table& root, const std::string& name)
      : name_(name), rest_(name.find('.') == std::string::npos ? "variables." + name : name) {
    home_.kind = lower_case(next());
    holder_ = root.get(home_.kind);
    if (holder_ == nullptr && home_.kind == "routing") holder_ = &root.insert("routing", toml::table{}).first->second;
    if (holder_ == nullptr || holder_->is_value())
      refuse(fmt::format("the scenario has no table {}", in_quotes(home_.kind)));
    if (toml::array* list = holder_->as_array()) {
      home_.index = member_of(*list);
      holder_ = list->get(home_.index);
    }
    last_ = lower_case(next());
    if (home_.kind == "variables") last_ = variable_named(root, last_).value_or(last_);
    home_.key = last_;
    while (!rest_.empty()) {
      holder_ = found();
      if (holder_ == nullptr || holder_->is_value())
        refuse(fmt::format("there is no table or list {}", in_quotes(last_)));
      last_ = next();
    }
  }

  [[nodiscard]] const SettingHome& home() const { return home_; }

  /// Returns null if a table does not have the key yet.
  [[nodiscard]] toml::node* found() const {
    if (toml::array* list = holder_->as_array()) return list->get(index_in_list(*list));
    return holder_->is_table() ? holder_->as_table()->get(last_) : nullptr;
  }

  void set(double value) const {
    if (home_.kind == "variables" && found() == nullptr) refuse("the scenario has no such variable");
    if (toml::array* list = holder_->as_array()) {
      list->replace(list->cbegin() + static_cast<ptrdiff_t>(index_in_list(*list)), value);
    } else if (toml::table* table = holder_->as_table()) {
      table->insert_or_assign(last_, value);
    } else {
      refuse("this is no key of a table");
    }
  }

 private:
  [[noreturn]] void refuse(const std::string& cause) const { throw InputError(in_quotes(name_), cause); }

  std::string next() {
    const size_t dot = std::min(rest_.find('.'), rest_.size());
    const std::string part = rest_.substr(0, dot);
    if (part.empty()) refuse("a path has a form such as crowd.staff.count, or crowd.1.count");
    rest_.erase(0, dot + 1);
    return part;
  }

  /// Finds a table of the list by its name, which may hold dots, or else by its number.
  size_t member_of(const toml::array& list) {
    std::vector<std::string> names;
    for (const toml::node& item : list) {
      names.push_back(toml::node_view(item)["name"].value_or(std::string()));
      if (names.back().empty() || !rest_.starts_with(names.back() + '.')) continue;
      rest_.erase(0, names.back().size() + 1);
      return names.size() - 1;
    }
    const std::string part = next();
    for (size_t i = 0; i < names.size(); ++i) {
      if (part == std::to_string(i + 1)) return i;
      if (names[i].empty()) names[i] = std::to_string(i + 1);
    }
    refuse(rest_.empty() ? fmt::format("name the {0} and then its key, as in {0}.1.{1}", home_.kind, part)
                         : unknown(home_.kind, part, names));
  }

  [[nodiscard]] size_t index_in_list(const toml::array& list) const {
    for (size_t i = 0; i < list.size(); ++i) {
      if (last_ == std::to_string(i + 1) || (list.size() == 2 && last_ == (i == 0 ? "x" : "y"))) return i;
    }
    refuse(fmt::format("the list has items 1 to {}, and no {}", list.size(), in_quotes(last_)));
  }

  std::string name_;
  std::string rest_;
  SettingHome home_;
  toml::node* holder_ = nullptr;
  std::string last_;
};

void fill_in(toml::node& node, const Variables& variables) {
  if (auto* text = node.as_string())
    text->get() = with_values(text->get(), variables, source_location_of(node.source()));
  if (toml::array* list = node.as_array()) {
    for (toml::node& item : *list) fill_in(item, variables);
  }
  if (toml::table* table = node.as_table()) {
    for (auto&& [key, value] : *table) fill_in(value, variables);
  }
}

}  // namespace

std::optional<std::string> parameter_meant(const toml::table& root, const std::string& name) {
  if (name.starts_with("model.")) return name.substr(name.find('.') + 1);
  return name.find('.') != std::string::npos || variable_named(root, name) ? std::nullopt : std::optional(name);
}

SettingHome apply_setting(toml::table& root, const std::string& name, double value) {
  const SettingPath path(root, name);
  path.set(value);
  return path.home();
}

Settings apply_settings(toml::table& root, const Settings& settings) {
  Settings parameters;
  for (const auto& [name, value] : settings) {
    const std::optional<std::string> parameter = parameter_meant(root, name);
    // What has been set has no source location.
    const toml::node* before = parameter ? nullptr : SettingPath(root, name).found();
    if (parameter ? !parameters.emplace(*parameter, value).second : before != nullptr && !before->source().path)
      throw InputError(in_quotes(name), "this is also set under another name");
    if (!parameter) apply_setting(root, name, value);
  }
  return parameters;
}

std::optional<double> value_of_setting(toml::table root, const std::string& name) {
  const toml::node* found = SettingPath(root, name).found();
  return found == nullptr ? std::nullopt : found->value<double>();
}

void fill_in_formulas(toml::table& root) {
  const toml::node* table = root.get("variables");
  if (table == nullptr) return;
  Variables variables;
  for (const Option& one : TomlValue(*table, "variables").numbers({-kLargestCoordinate, kLargestCoordinate})) {
    if (!variables.emplace(lower_case(one.name.value), one.weight).second)
      throw InputError(one.name.place, fmt::format("{} is given twice", in_quotes(lower_case(one.name.value))));
  }
  fill_in(root, variables);
}

}  // namespace crowdsim
