#include "sim/io/csv.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "sim/core/text.h"

namespace crowdsim {

bool CsvReader::next_row() {
  while (!rest_.empty()) {
    row_line_ = line_;
    fields_.clear();
    do {
      fields_.push_back(field());
    } while (take(','));
    if (!take_line_end() && !rest_.empty()) refuse("text follows a closing quote");
    if (!std::ranges::all_of(fields_, &std::string::empty)) return true;
  }
  return false;
}

double CsvReader::number(size_t column, std::string_view name, double min, double max) const {
  const std::string_view text = fields_[column];
  const std::string_view digits = text.substr(text.starts_with('+') ? 1 : 0);
  double value = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
  if (error == std::errc() && end == digits.data() + digits.size() && value >= min && value <= max) return value;
  const std::string range = min < 0 ? "" : fmt::format(" from {} to {}", min, max);
  refuse(fmt::format("'{}' must be a number{}, not {}", name, range, in_quotes(text)));
}

std::string CsvReader::place() const { return fmt::format("{}:{}", file_, row_line_); }

void CsvReader::refuse(const std::string& cause) const { throw InputError(place(), cause); }

bool CsvReader::take(char c) {
  if (!rest_.starts_with(c)) return false;
  rest_.remove_prefix(1);
  return true;
}

bool CsvReader::take_line_end() {
  const bool carriage = take('\r');
  if (!take('\n') && !carriage) return false;
  ++line_;
  return true;
}

void CsvReader::skip_spaces() { rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t"), rest_.size())); }

std::string CsvReader::field() {
  skip_spaces();
  if (!take('"')) {
    const std::string_view text = rest_.substr(0, rest_.find_first_of(",\r\n"));
    rest_.remove_prefix(text.size());
    return std::string(text.substr(0, text.find_last_not_of(" \t") + 1));
  }
  std::string text;
  for (;; text += '"') {
    const size_t quote = rest_.find('"');
    if (quote == std::string_view::npos) refuse("a quote is never closed");
    text += rest_.substr(0, quote);
    rest_.remove_prefix(quote + 1);
    if (!take('"')) break;
  }
  line_ += static_cast<uint32_t>(std::ranges::count(text, '\n'));
  skip_spaces();
  return text;
}

std::string csv_field(std::string text) {
  if (text.find_first_of("=+-@\t\r") == 0) text.insert(0, 1, '\'');
  if (text.find_first_of(",;\"\t\r\n") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char c : text) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

}  // namespace crowdsim
