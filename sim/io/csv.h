#pragma once
#include <cstdint>
#include <string>
#include <vector>

namespace crowdsim {

/// Reads a table as spreadsheets write it, with libcsv splitting the fields. The header row tells the separator, which
/// is a comma, a semicolon, a tab or a bar. Spaces round a field, empty rows and comments that begin with # are
/// ignored. Every call throws InputError, with the file and the line, for what it cannot read.
class CsvReader {
 public:
  /// Skips any title, up to the first row that names all of the `required` columns. A title may hold no row of numbers.
  /// `text` must outlive the reader.
  CsvReader(std::string_view text, std::string file, const std::vector<std::string>& required);

  /// The names are in lower case and have no unit of metres or seconds. A column without a name has an empty one.
  [[nodiscard]] const std::vector<std::string>& header() const { return header_; }
  /// Moves to the next row, which has a field for each column. It returns false at the end of the file.
  bool next_row();

  [[nodiscard]] const std::vector<std::string>& fields() const { return fields_; }
  /// Reads a field of this row as a number, which may have a decimal point or a decimal comma.
  double number(size_t column, double min, double max);
  [[nodiscard]] uint32_t line() const { return row_line_; }
  /// Returns "file:line" for this row.
  [[nodiscard]] std::string source_location() const;
  [[noreturn]] void refuse(const std::string& cause) const;

 private:
  bool read_header(std::string_view line, const std::vector<std::string>& required);
  /// Returns whether a line, split with no regard for quotes, has a number in each of the required columns.
  [[nodiscard]] bool looks_like_row(std::string_view line) const;
  /// Refuses a row among the lines of `title`, which stand above the header.
  void require_no_rows_in(const std::vector<std::string_view>& title);
  /// Splits the row that begins with this line, and takes any further lines that it spans.
  void read_fields(std::string_view line);
  /// Removes the next line from the text, and returns it without its line end.
  std::string_view take_line();
  void note_decimal_mark(std::string_view text);

  std::string_view rest_;
  std::string file_;
  char separator_ = ',';
  uint32_t lines_taken_ = 0;
  uint32_t row_line_ = 1;
  std::vector<std::string> header_;
  std::vector<size_t> required_;  ///< These are the indices of the required columns.
  std::vector<std::string> fields_;
  bool seen_decimal_comma_ = false;
  std::string grouped_;  ///< This is the last number, such as 1.250, whose point may separate thousands.
};

/// Returns the text in double quotes, so that it reads back unchanged.
std::string csv_quoted(std::string_view text);

/// Returns a user's text as a field. A leading apostrophe keeps a spreadsheet from running it as a formula.
std::string csv_field(std::string text);

}  // namespace crowdsim
