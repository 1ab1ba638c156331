#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>

#include "sim/core/text.h"
#include "sim/error.h"
#include "sim/io/scenario_file.h"
#include "sim/model/person.h"

namespace crowdsim {
namespace {

/// RFC 4180, with any line end, and with spaces round a field and blank rows ignored.
class CsvReader {
 public:
  CsvReader(std::string_view text, std::string file) : rest_(text), file_(std::move(file)) {}

  /// False at the end.
  bool next_row() {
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

  [[nodiscard]] const std::vector<std::string>& fields() const { return fields_; }
  [[nodiscard]] uint32_t line() const { return row_line_; }
  [[nodiscard]] std::string place() const { return fmt::format("{}:{}", file_, row_line_); }
  [[noreturn]] void refuse(const std::string& cause) const { throw InputError(place(), cause); }

 private:
  bool take(char c) {
    if (!rest_.starts_with(c)) return false;
    rest_.remove_prefix(1);
    return true;
  }
  bool take_line_end() {
    const bool carriage = take('\r');
    if (!take('\n') && !carriage) return false;
    ++line_;
    return true;
  }
  void skip_spaces() { rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t"), rest_.size())); }

  std::string field() {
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

  std::string_view rest_;
  std::string file_;
  uint32_t line_ = 1;
  uint32_t row_line_ = 1;
  std::vector<std::string> fields_;
};

enum Column : uint8_t { kX, kY, kTime, kSpeed, kGoal, kId };

const std::vector<std::string>& column_names() {
  static const std::vector<std::string> names{"x", "y", "t", "speed", "goal", "id"};
  return names;
}

std::vector<Column> read_header(CsvReader& csv) {
  if (!csv.next_row()) csv.refuse("the file is empty; it needs a header such as x,y");
  std::vector<Column> columns;
  for (std::string name : csv.fields()) {
    if (name.find_first_of(";\t") != std::string::npos) csv.refuse("columns must be separated by commas");
    std::ranges::transform(name, name.begin(), [](unsigned char c) { return static_cast<char>(std::tolower(c)); });
    const auto found = std::ranges::find(column_names(), name);
    if (found == column_names().end()) csv.refuse("in the header: " + unknown("column", name, column_names()));
    const auto column = static_cast<Column>(found - column_names().begin());
    if (std::ranges::count(columns, column) > 0) csv.refuse("duplicate column " + in_quotes(name));
    columns.push_back(column);
  }
  if (std::ranges::count(columns, kX) + std::ranges::count(columns, kY) < 2)
    csv.refuse("the header needs the columns x and y");
  return columns;
}

double number(const CsvReader& csv, std::string_view text, Column column, double min, double max) {
  const std::string_view digits = text.substr(text.starts_with('+') ? 1 : 0);
  double value = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
  if (error == std::errc() && end == digits.data() + digits.size() && value >= min && value <= max) return value;
  const std::string range = min < 0 ? "" : fmt::format(" from {} to {}", min, max);
  csv.refuse(fmt::format("'{}' must be a number{}, not {}", column_names()[column], range, in_quotes(text)));
}

void read_number(const CsvReader& csv, const std::string& field, Column column, ListedPerson& person) {
  if (column == kX) person.position.x = number(csv, field, column, -1e9, 1e9);
  if (column == kY) person.position.y = number(csv, field, column, -1e9, 1e9);
  if (field.empty()) return;
  if (column == kTime) person.enters = number(csv, field, column, 0, kLatestTime);
  if (column == kSpeed) person.speed = static_cast<float>(number(csv, field, column, 0, kHighestSpeed));
}

}  // namespace

void parse_people(std::string_view text, const std::string& file, Crowd& crowd) {
  CsvReader csv(text, file);
  const std::vector<Column> columns = read_header(csv);
  std::map<std::string, int32_t> goals;
  crowd.people_file = file;
  while (csv.next_row()) {
    if (csv.fields().size() != columns.size()) {
      csv.refuse(fmt::format("this row has {} fields, and the header {}", csv.fields().size(), columns.size()));
    }
    ListedPerson& person = crowd.people.emplace_back();
    person.line = csv.line();
    for (size_t i = 0; i < columns.size(); ++i) {
      const std::string& field = csv.fields()[i];
      read_number(csv, field, columns[i], person);
      if (columns[i] == kGoal && !field.empty()) {
        const auto [goal, is_new] = goals.emplace(field, goals.size());
        if (is_new) crowd.listed_goals.push_back({field, csv.place()});
        person.goal = goal->second;
      }
    }
  }
}

}  // namespace crowdsim
