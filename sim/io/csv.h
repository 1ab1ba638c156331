#pragma once
#include <cstdint>
#include <string>
#include <vector>

namespace crowdsim {

/// RFC 4180 as spreadsheets write it: separated by commas, semicolons, tabs or bars, and with any line end. Spaces
/// round a field, empty rows and comments that begin with # are ignored. Throws InputError.
class CsvReader {
 public:
  /// Reads up to the header: the first row that has all of the `required` columns. `text` must outlive the reader.
  CsvReader(std::string_view text, std::string file, const std::vector<std::string>& required);

  /// In lower case, and without a unit of metres or seconds. Empty for a column that has no name.
  [[nodiscard]] const std::vector<std::string>& header() const { return header_; }
  /// False at the end. A row has a field for each column.
  bool next_row();

  [[nodiscard]] const std::vector<std::string>& fields() const { return fields_; }
  /// A field of this row, with a decimal point or comma.
  double number(size_t column, double min, double max);
  [[nodiscard]] uint32_t line() const { return row_line_; }
  [[nodiscard]] std::string place() const;
  [[noreturn]] void refuse(const std::string& cause) const;

 private:
  bool is_header(std::string_view line, const std::vector<std::string>& required);
  void read_fields();
  bool take(char c);
  bool take_line_end();
  void skip_line();
  void skip_spaces();
  std::string field();
  void note_decimal_mark(std::string_view text);

  std::string_view rest_;
  std::string file_;
  char separator_ = ',';
  uint32_t line_ = 1;
  uint32_t row_line_ = 1;
  std::vector<std::string> header_;
  std::vector<std::string> fields_;
  bool seen_comma_ = false;  ///< In a number.
  std::string grouped_;      ///< A number such as 1.250, whose point may separate thousands.
};

/// Returns the text in double quotes, so that it reads back unchanged.
std::string csv_quoted(std::string_view text);

/// A user's text as a field. A leading apostrophe keeps a spreadsheet from running it as a formula.
std::string csv_field(std::string text);

}  // namespace crowdsim
