#pragma once
#include <nlohmann/json.hpp>
#include <optional>

namespace crowdsim {

/// Parses JSON. It throws InputError for bad syntax, with the line, and past the limits on nesting and values.
nlohmann::json parse_json(std::string_view text);

/// This is a value of a JSON file, which may be absent. A reader throws InputError, with the value's path, if the value
/// is not what was asked for.
class JsonValue {
 public:
  explicit JsonValue(const nlohmann::json* value, std::string path = "") : value_(value), path_(std::move(path)) {}

  /// It is false if the value is absent or null.
  explicit operator bool() const { return value_ != nullptr && !value_->is_null(); }
  [[nodiscard]] const nlohmann::json& raw() const;
  [[nodiscard]] JsonValue operator[](const std::string& key) const;
  /// Returns the items of a list. An absent value has none.
  [[nodiscard]] std::vector<JsonValue> items() const;
  [[nodiscard]] double number(double min = -1e9, double max = 1e9) const;
  [[nodiscard]] double number_or(double absent) const { return *this ? number() : absent; }
  [[nodiscard]] bool flag_or(bool absent) const;
  /// Returns an empty string unless the value is a string.
  [[nodiscard]] std::string text() const;
  [[noreturn]] void refuse(const std::string& cause) const;

 private:
  const nlohmann::json* value_;
  std::string path_;
};

}  // namespace crowdsim
