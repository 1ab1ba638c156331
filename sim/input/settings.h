// Numbers of a scenario that are changed from outside: by the name of a variable, or by a path such as
// crowd.staff.speed.mean. Any other name is a parameter of the model.
#pragma once
#include <map>
#include <optional>

#include "sim/input/toml_file.h"

namespace crowdsim {

using Settings = std::map<std::string, double>;

/// The table and the key under which a setting's number stands.
struct SettingHome {
  std::string kind;
  size_t index = 0;
  std::string key;
};

/// The parameter of the model that `name` means, if it is no part of `root`.
std::optional<std::string> parameter_meant(const toml::table& root, const std::string& name);
/// For the other names. Throws InputError.
SettingHome apply_setting(toml::table& root, const std::string& name, double value);
/// Applies those, and returns the parameters. Throws InputError, also if two names mean the same.
Settings apply_settings(toml::table& root, const Settings& settings);
/// What the file states, if it does. Throws InputError.
std::optional<double> value_of_setting(toml::table root, const std::string& name);

/// Works out the formulas of a scenario that has [variables]. Throws InputError.
void fill_in_formulas(toml::table& root);

}  // namespace crowdsim
