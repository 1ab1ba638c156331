// A setting changes a number of a scenario from outside, by the name of a variable or by a path such as
// crowd.staff.speed.mean. Any other name is a parameter of the model.
#pragma once
#include <map>
#include <optional>

#include "sim/input/toml_file.h"

namespace crowdsim {

using Settings = std::map<std::string, double>;

/// A setting's home is the table and the key under which its number stands.
struct SettingHome {
  std::string kind;
  size_t index = 0;
  std::string key;
};

/// Returns the parameter of the model that `name` means, if it is no part of `root`.
std::optional<std::string> parameter_meant(const toml::table& root, const std::string& name);
/// Applies a setting that is no parameter. It throws InputError if the name leads nowhere.
SettingHome apply_setting(toml::table& root, const std::string& name, double value);
/// Applies all but the parameters, which it returns. It throws InputError for a bad name, or two that mean the same.
Settings apply_settings(toml::table& root, const Settings& settings);
/// Returns the number that the file states, if it does. It throws InputError if the name leads nowhere.
std::optional<double> value_of_setting(toml::table root, const std::string& name);

/// Works out the formulas of a scenario that has [variables]. It throws InputError for a bad one.
void fill_in_formulas(toml::table& root);

}  // namespace crowdsim
