#include "sim/import/json.h"

#include <fmt/format.h>

#include "sim/core/limits.h"
#include "sim/core/text.h"

namespace crowdsim {
namespace {

/// This runs before the parser builds anything, since each value then takes many times its size in the file.
void require_within_limits(std::string_view text) {
  int depth = 0;
  size_t values = 0;
  bool quoted = false;
  for (size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '"') quoted = !quoted;
    if (quoted) {
      i += c == '\\' ? 1 : 0;
    } else if (c == '[' || c == '{') {
      if (++depth > kDeepestNesting)
        throw InputError(fmt::format("it nests deeper than the limit of {}", kDeepestNesting));
    } else if (c == ']' || c == '}') {
      --depth;
    } else if (c == ',' && ++values > kMostJsonValues) {
      throw InputError(fmt::format("it has more than the limit of {} values", with_commas(kMostJsonValues)));
    }
  }
}

}  // namespace

nlohmann::json parse_json(std::string_view text) {
  require_within_limits(text);
  try {
    return nlohmann::json::parse(text);
  } catch (const nlohmann::json::exception& error) {
    const std::string_view cause = error.what();  // It has the form "[json.exception.kind] cause".
    throw InputError("bad JSON: " + std::string(cause.substr(cause.find(' ') + 1, 200)));
  }
}

const nlohmann::json& JsonValue::raw() const {
  static const nlohmann::json null;
  return value_ == nullptr ? null : *value_;
}

JsonValue JsonValue::operator[](const std::string& key) const {
  const auto found = raw().find(key);
  return JsonValue(found == raw().end() ? nullptr : &*found, path_.empty() ? key : path_ + "." + key);
}

std::vector<JsonValue> JsonValue::items() const {
  if (*this && !raw().is_array()) refuse("expected a list");
  std::vector<JsonValue> all;
  all.reserve(raw().size());
  for (const nlohmann::json& item : raw()) all.emplace_back(&item, fmt::format("{}[{}]", path_, all.size()));
  return all;
}

double JsonValue::number(double min, double max) const {
  if (!raw().is_number()) refuse(*this ? "expected a number" : "a number is missing");
  const auto value = raw().get<double>();
  if (value < min || value > max) refuse(fmt::format("expected a number from {} to {}, not {}", min, max, value));
  return value;
}

bool JsonValue::flag_or(bool absent) const {
  if (*this && !raw().is_boolean()) refuse("expected true or false");
  return *this ? raw().get<bool>() : absent;
}

std::string JsonValue::text() const { return raw().is_string() ? raw().get<std::string>() : ""; }

void JsonValue::refuse(const std::string& cause) const { throw InputError(path_, cause); }

}  // namespace crowdsim
