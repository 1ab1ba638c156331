#include "sim/io/csv.h"

#include <fmt/format.h>

#include <algorithm>

#include "sim/core/text.h"

namespace crowdsim {
namespace {

constexpr uint32_t kMostTitleLines = 100;
constexpr size_t kMostColumns = 1000;

std::string column_name(const std::string& field) {
  std::string name = lower_case(field);
  for (const char* unit : {"m/s", "m_s", "m", "s"}) {
    for (const char* form : {"({})", "[{}]", "/{}", "_{}", " in {}"}) {
      if (const std::string end = fmt::format(fmt::runtime(form), unit); name.ends_with(end)) {
        name.resize(name.size() - end.size());
        return name.substr(0, name.find_last_not_of(' ') + 1);
      }
    }
  }
  return name;
}

/// Whether `mark` could separate thousands in it.
bool may_be_grouped(std::string_view number, char mark) {
  number.remove_prefix(std::min(number.find_first_not_of("+-"), number.size()));
  const size_t at = number.find(mark);
  return at >= 1 && at <= 3 && number.size() == at + 4 && number[0] != '0';
}

/// Otherwise # begins an id such as #7, or a spreadsheet's #N/A.
bool is_comment(std::string_view line, char separator, size_t columns) {
  return line.starts_with('#') && (line.starts_with("# ") || std::ranges::count(line, separator) + size_t{1} < columns);
}

}  // namespace

CsvReader::CsvReader(std::string_view text, std::string file, const std::vector<std::string>& required)
    : rest_(text), file_(std::move(file)) {
  for (; !rest_.empty() && line_ <= kMostTitleLines; skip_line()) {
    row_line_ = line_;
    if (is_header(rest_.substr(0, rest_.find_first_of("\r\n")), required)) {
      skip_line();
      return;
    }
  }
  const size_t start = text.find_first_not_of(" \t\r\n");
  row_line_ = 1;
  if (start == std::string_view::npos)
    refuse(fmt::format("the file is empty; it needs a header such as {}", fmt::join(required, ",")));
  refuse(fmt::format(
      "it needs a header with the columns {}, in metres and separated by commas, semicolons or tabs; "
      "it begins with {}",
      fmt::join(required, " and "), in_quotes(text.substr(start, text.find_first_of("\r\n", start) - start))));
}

bool CsvReader::is_header(std::string_view line, const std::vector<std::string>& required) {
  for (const char separator : {',', ';', '\t', '|'}) {
    CsvReader trial = *this;
    trial.rest_ = line.substr(line.starts_with('#') ? 1 : 0);
    trial.separator_ = separator;
    try {
      trial.read_fields();
    } catch (const InputError&) {
      continue;  // a title, or another separator
    }
    std::ranges::transform(trial.fields_, trial.fields_.begin(), column_name);
    const auto has = [&](const std::string& name) { return std::ranges::count(trial.fields_, name) > 0; };
    if (!std::ranges::all_of(required, has)) continue;
    separator_ = separator;
    header_ = std::move(trial.fields_);
    return true;
  }
  return false;
}

void CsvReader::read_fields() {
  fields_.clear();
  do {
    if (fields_.size() == kMostColumns) refuse(fmt::format("this row has more than {} fields", kMostColumns));
    fields_.push_back(field());
  } while (take(separator_));
  if (!take_line_end() && !rest_.empty()) refuse("text follows a closing quote");
}

bool CsvReader::next_row() {
  while (!rest_.empty()) {
    row_line_ = line_;
    if (is_comment(rest_.substr(0, rest_.find_first_of("\r\n")), separator_, header_.size())) {
      skip_line();
      continue;
    }
    read_fields();
    if (std::ranges::all_of(fields_, &std::string::empty)) continue;
    while (fields_.size() > header_.size() && fields_.back().empty()) fields_.pop_back();
    while (fields_.size() < header_.size() && header_[fields_.size()].empty()) fields_.emplace_back();
    if (fields_.size() == header_.size()) return true;
    refuse(fmt::format("this row has {} fields, and the header {}{}", fields_.size(), header_.size(),
                       separator_ == ',' && fields_.size() > header_.size()
                           ? "; with decimal commas, separate the columns by semicolons"
                           : ""));
  }
  return false;
}

void CsvReader::note_decimal_mark(std::string_view text) {
  if (separator_ == ',' && !seen_comma_ && may_be_grouped(text, ','))
    refuse(fmt::format("the comma in {} may separate decimals or thousands; use a decimal point", in_quotes(text)));
  seen_comma_ = seen_comma_ || text.find(',') != std::string_view::npos;
  if (may_be_grouped(text, '.')) grouped_ = text;
  if (seen_comma_ && !grouped_.empty())
    refuse(fmt::format("this file has decimal commas, so the point in {} may separate thousands; use one decimal mark",
                       in_quotes(grouped_)));
}

double CsvReader::number(size_t column, double min, double max) {
  const std::string& text = fields_[column];
  const std::optional<double> value = number_from(text);
  if (value) note_decimal_mark(text);
  if (value && *value >= min && *value <= max) return *value;
  const std::string range = min < 0 ? "" : fmt::format(" from {} to {}", min, max);
  const bool grouped = std::ranges::count(text, '.') + std::ranges::count(text, ',') > 1;
  refuse(fmt::format("{} must be a number{}{}, not {}", in_quotes(header_[column]), range,
                     grouped ? " with no thousands separator" : "", in_quotes(text)));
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

void CsvReader::skip_line() {
  rest_.remove_prefix(std::min(rest_.find_first_of("\r\n"), rest_.size()));
  take_line_end();
}

void CsvReader::skip_spaces() {
  rest_.remove_prefix(std::min(rest_.find_first_not_of(separator_ == '\t' ? " " : " \t"), rest_.size()));
}

std::string CsvReader::field() {
  skip_spaces();
  if (!take('"')) {
    const std::string_view text(
        rest_.begin(), std::ranges::find_if(rest_, [&](char c) { return c == separator_ || c == '\r' || c == '\n'; }));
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

std::string csv_quoted(std::string_view text) {
  std::string quoted = "\"";
  for (const char c : text) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

std::string csv_field(std::string text) {
  const size_t first = text.find_first_not_of(' ');
  if (first != std::string::npos && text.find_first_of("=+-@\t\r\n") == first) text.insert(0, 1, '\'');
  return text.find_first_of(",;\"\t\r\n") == std::string::npos ? text : csv_quoted(text);
}

}  // namespace crowdsim
