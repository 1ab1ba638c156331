#pragma once
#include <nlohmann/json.hpp>
#include <optional>

namespace crowdsim {

/// Throws InputError with the line, also past the limit on nesting.
nlohmann::json parse_json(std::string_view text);

/// A value of a JSON file, which may be absent. Readers throw InputError with its path if it is not what was asked for.
class JsonValue {
 public:
  explicit JsonValue(const nlohmann::json* value, std::string path = "") : value_(value), path_(std::move(path)) {}

  /// False if it is absent or null.
  explicit operator bool() const { return value_ != nullptr && !value_->is_null(); }
  [[nodiscard]] const nlohmann::json& raw() const;
  [[nodiscard]] JsonValue operator[](const std::string& key) const;
  /// None if it is absent.
  [[nodiscard]] std::vector<JsonValue> items() const;
  [[nodiscard]] double number(double min = -1e9, double max = 1e9) const;
  [[nodiscard]] double number_or(double absent) const { return *this ? number() : absent; }
  [[nodiscard]] bool flag_or(bool absent) const;
  /// Empty unless it is a string.
  [[nodiscard]] std::string text() const;
  [[noreturn]] void refuse(const std::string& cause) const;

 private:
  const nlohmann::json* value_;
  std::string path_;
};

}  // namespace crowdsim
