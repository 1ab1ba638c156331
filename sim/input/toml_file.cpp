#include "sim/input/toml_file.h"

#include <fmt/format.h>

#include <algorithm>

#include "sim/core/first_release.h"
#include "sim/core/limits.h"
#include "sim/core/text.h"
#include "sim/input/first_release_keys.h"

namespace crowdsim {
namespace {

/// Returns the index of the last character of the string or comment that begins at `at`.
size_t end_of_text(std::string_view text, size_t at) {
  const char quote = text[at];
  if (quote == '#') return std::min(text.find('\n', at), text.size()) - 1;
  const std::string three(3, quote);
  const std::string_view mark = text.substr(at, text.substr(at).starts_with(three) ? 3 : 1);
  for (at += mark.size(); at < text.size() && !text.substr(at).starts_with(mark); ++at)
    at += quote == '"' && text[at] == '\\' ? 1 : 0;
  return mark.size() == 1 ? at : std::min(text.find_first_not_of(quote, at), text.size()) - 1;
}

/// toml++ recurses through the parts of a dotted key without a limit.
void require_shallow(std::string_view text, const std::string& file) {
  int dots = 0;
  int brackets = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '"' || c == '\'' || c == '#') at = end_of_text(text, at);
    dots = c == '\n' || c == '=' || c == ',' ? 0 : dots + static_cast<int>(c == '.');
    brackets += static_cast<int>(c == '[' || c == '{') - static_cast<int>(c == ']' || c == '}');
    if (std::max(dots, brackets) > kDeepestNesting) {
      throw InputError(fmt::format("{}:{}", file, std::ranges::count(text.substr(0, at), '\n') + 1),
                       fmt::format("this is nested too deeply; the limit is {}", kDeepestNesting));
    }
  }
}

/// Returns advice for the mistakes that come from a keyboard or an editor.
std::string hint_at(std::string_view text, toml::source_position position) {
  for (uint32_t line = 1; line < position.line; ++line) text.remove_prefix(text.find('\n') + 1);
  text = text.substr(0, text.find('\n'));
  if (text.find("“") != std::string_view::npos || text.find("”") != std::string_view::npos)
    return "; use straight quotes";
  const size_t at = position.column - 1;
  const auto digit = [&](size_t i) { return i < text.size() && text[i] >= '0' && text[i] <= '9'; };
  for (size_t comma = at - std::min<size_t>(at, 6); comma <= at; ++comma) {
    if (digit(comma - 1) && digit(comma + 1) && text[comma] == ',') return "; write decimals with a point";
  }
  if (text.find('\\') != std::string_view::npos) return "; write paths with / or in single quotes";
  if (text.find_first_of("=[") == std::string_view::npos) return "; a title or a comment begins with #";
  return "";
}

}  // namespace

std::string source_location_of(const toml::source_region& source) {
  if (!source.path) return "";
  return fmt::format("{}:{}:{}", *source.path, source.begin.line, source.begin.column);
}

toml::table parse_toml(std::string_view text, const std::string& file) {
  require_shallow(text, file);
  try {
    toml::table root = toml::parse(text, file);
    if (StoredInputScope::active()) lower_first_release_keys(root);
    return root;
  } catch (const toml::parse_error& error) {
    throw InputError(source_location_of(error.source()),
                     std::string(error.description()) + hint_at(text, error.source().begin));
  }
}

}  // namespace crowdsim
