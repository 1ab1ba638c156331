#include "sim/io/csv.h"

#include <csv.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "sim/core/first_release.h"
#include "sim/core/text.h"

namespace crowdsim {
namespace {

constexpr uint32_t kMostTitleLines = 100;
constexpr size_t kMostColumns = 1000;

/// Splits one row into fields with libcsv. It is given line after line, since a field in quotes may span several.
class RowSplitter {
 public:
  RowSplitter(char separator, std::vector<std::string>& fields) : fields_(fields) {
    constexpr size_t kBufferStep = 1000;
    fields_.clear();
    csv_init(&parser_, kOptions);
    csv_set_delim(&parser_, separator);
    csv_set_blk_size(&parser_, kBufferStep);
  }
  RowSplitter(const RowSplitter&) = delete;
  RowSplitter& operator=(const RowSplitter&) = delete;
  ~RowSplitter() { csv_free(&parser_); }

  /// Returns false if text follows a closing quote.
  bool add_line(std::string_view line) {
    for (line.remove_prefix(parse(line)); !line.empty(); line.remove_prefix(parse(line))) {
      if (csv_error(&parser_) != CSV_EPARSE) throw std::bad_alloc();
      if (parser_.quoted != 0) return false;
      // The strict mode also stops at a quote within a bare field, such as 5'10", which is harmless.
      csv_set_opts(&parser_, 0);
      line.remove_prefix(parse(line.substr(0, 1)));
      csv_set_opts(&parser_, kOptions);
    }
    parse("\n");
    return true;
  }

  [[nodiscard]] bool row_ended() const { return row_ended_; }

 private:
  /// Without the strict mode, a misplaced quote would silently merge rows.
  static constexpr unsigned char kOptions = CSV_STRICT | CSV_REPALL_NL;

  /// Returns how many bytes libcsv accepted. It keeps at most one field more than the limit.
  size_t parse(std::string_view bytes) {
    const auto end_field = [](void* text, size_t size, void* self) {
      std::vector<std::string>& fields = static_cast<RowSplitter*>(self)->fields_;
      if (fields.size() <= kMostColumns) fields.emplace_back(std::string_view(static_cast<const char*>(text), size));
    };
    const auto end_row = [](int /*line_end*/, void* self) { static_cast<RowSplitter*>(self)->row_ended_ = true; };
    return csv_parse(&parser_, bytes.data(), bytes.size(), end_field, end_row, this);
  }

  csv_parser parser_{};
  std::vector<std::string>& fields_;
  bool row_ended_ = false;
};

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

/// Returns whether `mark` could separate thousands in the number.
bool may_be_grouped(std::string_view number, char mark) {
  number.remove_prefix(std::min(number.find_first_not_of("+-"), number.size()));
  const size_t at = number.find(mark);
  return at >= 1 && at <= 3 && number.size() == at + 4 && number[0] != '0';
}

/// A # that has no space after it and begins a full row is an id such as #7, or a spreadsheet's #N/A.
bool is_comment(std::string_view line, char separator, size_t columns) {
  return line.starts_with('#') && (line.starts_with("# ") || std::ranges::count(line, separator) + size_t{1} < columns);
}

}  // namespace

CsvReader::CsvReader(std::string_view text, std::string file, const std::vector<std::string>& required)
    : rest_(text), file_(std::move(file)) {
  std::vector<std::string_view> title;
  while (!rest_.empty() && lines_taken_ < kMostTitleLines) {
    if (!read_header(title.emplace_back(take_line()), required)) continue;
    for (const std::string& name : required) required_.push_back(std::ranges::find(header_, name) - header_.begin());
    require_no_rows_in(title);
    row_line_ = lines_taken_;
    return;
  }
  const size_t start = text.find_first_not_of(" \t\r\n");
  if (start == std::string_view::npos)
    refuse(fmt::format("the file is empty; it needs a header such as {}", fmt::join(required, ",")));
  refuse(fmt::format(
      "it needs a header with the columns {}, in metres and separated by commas, semicolons or tabs; "
      "it begins with {}",
      fmt::join(required, " and "), in_quotes(text.substr(start, text.find_first_of("\r\n", start) - start))));
}

bool CsvReader::read_header(std::string_view line, const std::vector<std::string>& required) {
  // Tabs come after commas and semicolons, since they may only pad the names.
  constexpr std::string_view kSeparators = ",;\t|";
  const size_t found = kSeparators.find_first_of(line);
  separator_ = found == std::string_view::npos ? ',' : kSeparators[found];
  if (!RowSplitter(separator_, header_).add_line(line.substr(line.starts_with('#') ? 1 : 0))) return false;
  std::ranges::transform(header_, header_.begin(), column_name);
  return std::ranges::all_of(required, [&](const std::string& name) { return std::ranges::count(header_, name) > 0; });
}

bool CsvReader::looks_like_row(std::string_view line) const {
  std::vector<std::string> fields(1);
  for (const char c : line) {
    if (c == separator_) {
      fields.emplace_back();
    } else if (c != '"' && c != ' ' && c != '\t') {
      fields.back() += c;
    }
  }
  // What the first release read in spite of this is tied to its results.
  return !required_.empty() && !StoredInputScope::active() && !line.starts_with("# ") &&
         std::ranges::all_of(required_, [&](size_t i) { return i < fields.size() && number_from(fields[i]); });
}

void CsvReader::require_no_rows_in(const std::vector<std::string_view>& title) {
  for (row_line_ = 1; row_line_ < title.size(); ++row_line_) {
    if (looks_like_row(title[row_line_ - 1]))
      refuse(fmt::format("this row of numbers stands above the header on line {}; move it below, or begin it with '# '",
                         title.size()));
  }
}

void CsvReader::read_fields(std::string_view line) {
  const std::string_view first = line;
  for (RowSplitter splitter(separator_, fields_);; line = take_line()) {
    if (!splitter.add_line(line)) refuse("text follows a closing quote; write a quote within quotes twice");
    const bool spans_lines = lines_taken_ > row_line_;
    if (spans_lines && line.find('"') != std::string_view::npos && looks_like_row(first) && looks_like_row(line))
      refuse(fmt::format("a quote here takes in the rows up to line {}; write out what a ditto mark stands for",
                         lines_taken_));
    if (splitter.row_ended()) break;
    if (rest_.empty()) refuse("a quote is never closed");
  }
  if (fields_.size() > kMostColumns) refuse(fmt::format("this row has more than {} fields", kMostColumns));
}

bool CsvReader::next_row() {
  while (!rest_.empty()) {
    const std::string_view line = take_line();
    row_line_ = lines_taken_;
    if (is_comment(line, separator_, header_.size())) continue;
    read_fields(line);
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
  if (separator_ == ',' && !seen_decimal_comma_ && may_be_grouped(text, ','))
    refuse(fmt::format("the comma in {} may separate decimals or thousands; use a decimal point", in_quotes(text)));
  seen_decimal_comma_ = seen_decimal_comma_ || text.find(',') != std::string_view::npos;
  if (may_be_grouped(text, '.')) grouped_ = text;
  if (seen_decimal_comma_ && !grouped_.empty())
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

std::string CsvReader::source_location() const { return fmt::format("{}:{}", file_, row_line_); }

void CsvReader::refuse(const std::string& cause) const { throw InputError(source_location(), cause); }

std::string_view CsvReader::take_line() {
  const std::string_view line(rest_.begin(),
                              std::ranges::find_if(rest_, [](char c) { return c == '\r' || c == '\n'; }));
  rest_.remove_prefix(line.size());
  rest_.remove_prefix(std::min<size_t>(rest_.starts_with("\r\n") ? 2 : 1, rest_.size()));
  ++lines_taken_;
  return line;
}

std::string csv_quoted(std::string_view text) {
  std::string quoted(csv_write(nullptr, 0, text.data(), text.size()), 0);
  csv_write(quoted.data(), quoted.size(), text.data(), text.size());
  return quoted;
}

std::string csv_field(std::string text) {
  const size_t first = text.find_first_not_of(' ');
  if (first != std::string::npos && text.find_first_of("=+-@\t\r\n") == first) text.insert(0, 1, '\'');
  return text.find_first_of(",;\"\t\r\n") == std::string::npos ? text : csv_quoted(text);
}

}  // namespace crowdsim
