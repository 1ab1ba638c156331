#pragma once
#include <optional>
#include <string>
#include <vector>

#include "crowdsim/scenario.h"
#include "sim/input/toml_file.h"

namespace crowdsim {

struct Limits {
  double min;
  double max;
};

/// One value of a TOML file. Each reader throws InputError with file, line and column if it is not what was asked for.
class TomlValue {
 public:
  TomlValue(const toml::node& node, std::string key) : node_(&node), key_(std::move(key)) {}

  [[nodiscard]] std::string place() const;
  [[noreturn]] void refuse(const std::string& cause) const;

  [[nodiscard]] bool is_table() const { return node_->is_table(); }
  [[nodiscard]] bool is_flag() const { return node_->is_boolean(); }
  [[nodiscard]] double number(Limits limits) const;
  [[nodiscard]] uint64_t whole_number(uint64_t max) const;
  [[nodiscard]] bool flag() const;
  /// One of the powers of two within the limits.
  [[nodiscard]] double power_of_two(Limits limits) const;
  /// Not empty.
  [[nodiscard]] Text text() const;
  /// One of `words`; returns which.
  [[nodiscard]] size_t choice(const std::vector<std::string>& words) const;
  /// The items of a list, or else the value itself.
  [[nodiscard]] std::vector<TomlValue> items() const;
  /// A text, or a list of them.
  [[nodiscard]] std::vector<Text> texts() const;
  /// [x, y]
  [[nodiscard]] Position position() const;
  /// The same, but not [0, 0].
  [[nodiscard]] Position direction() const;
  /// [x, y], or a list of them.
  [[nodiscard]] std::vector<Position> positions() const;
  /// A number, {min, max}, or {mean, sd} with optional bounds.
  [[nodiscard]] Distribution distribution(Limits limits) const;
  /// Each key of a table, with its number.
  [[nodiscard]] std::vector<Option> numbers(Limits limits) const;
  /// A name, a list of them, or a table of their weights.
  [[nodiscard]] std::vector<Option> options() const;

  /// Refuses all but a table whose keys are among `keys`.
  void expect_table(const std::vector<std::string>& keys) const;
  [[nodiscard]] std::optional<TomlValue> find(const std::string& key) const;
  [[nodiscard]] TomlValue get(const std::string& key) const;
  /// These leave `value` as it is if the table has no such key.
  void read(const std::string& key, Text& value) const;
  template <class Number>
  void read(const std::string& key, Number& value, Limits limits) const {
    if (const auto found = find(key)) value = found->number(limits);
  }
  /// Which one of `keys` the table has; refuses none and several.
  [[nodiscard]] std::string one_of(const std::vector<std::string>& keys) const;
  /// The tables written as [[key]].
  [[nodiscard]] std::vector<TomlValue> tables(const std::string& key) const;

 private:
  /// Also of a formula that has been worked out.
  [[nodiscard]] std::optional<double> as_number() const;
  [[noreturn]] void expected(const std::string& what) const;
  [[nodiscard]] const toml::table& table() const;

  const toml::node* node_;
  std::string key_;
};

}  // namespace crowdsim
