#include "sim/import/dxf_groups.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "sim/core/text.h"

namespace crowdsim {

double DxfGroup::number() const { return number_from(value).value_or(0); }

std::string_view DxfRecord::text(int code) const {
  const auto found = std::ranges::find(groups, code, &DxfGroup::code);
  return found == groups.end() ? "" : found->value;
}

double DxfRecord::number(int code, double absent) const { return number_from(text(code)).value_or(absent); }

bool DxfRecord::has_flag(int code, unsigned flag) const {
  return (static_cast<unsigned>(std::clamp(number(code), 0.0, 1e9)) & flag) != 0;
}

std::string_view DxfRecords::next_line() {
  const size_t end = std::min(rest_.find_first_of("\r\n"), rest_.size());
  std::string_view line = rest_.substr(0, end);
  rest_.remove_prefix(end);
  rest_.remove_prefix(std::min<size_t>(rest_.starts_with("\r\n") ? 2 : 1, rest_.size()));
  ++line_;
  line.remove_prefix(std::min(line.find_first_not_of(" \t"), line.size()));
  return line.substr(0, line.find_last_not_of(" \t") + 1);
}

std::optional<DxfRecord> DxfRecords::next() {
  std::optional<DxfRecord> record;
  while (!rest_.empty() && (!record || record->kind != "EOF")) {
    const DxfRecords before = *this;
    const std::string_view word = next_line();
    int code = 0;
    if (const auto [end, error] = std::from_chars(word.begin(), word.end(), code);
        error != std::errc() || end != word.end())
      throw InputError(fmt::format("line {}: expected a DXF group code, not {}", line_, in_quotes(word)));
    if (code == 0 && record) {
      *this = before;
      break;
    }
    const std::string_view value = next_line();
    if (code == 0) {
      record = {value, line_};
    } else if (record) {
      record->groups.push_back({code, value});
    }
  }
  return record;
}

}  // namespace crowdsim
