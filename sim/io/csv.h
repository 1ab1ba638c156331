#pragma once
#include <cstdint>
#include <string>
#include <vector>

namespace crowdsim {

/// RFC 4180, with any line end, and with spaces round a field and blank rows ignored. Throws InputError.
class CsvReader {
 public:
  /// `text` must outlive the reader.
  CsvReader(std::string_view text, std::string file) : rest_(text), file_(std::move(file)) {}

  /// False at the end.
  bool next_row();

  [[nodiscard]] const std::vector<std::string>& fields() const { return fields_; }
  /// A field of this row. `name` is for the message.
  [[nodiscard]] double number(size_t column, std::string_view name, double min, double max) const;
  [[nodiscard]] uint32_t line() const { return row_line_; }
  [[nodiscard]] std::string place() const;
  [[noreturn]] void refuse(const std::string& cause) const;

 private:
  bool take(char c);
  bool take_line_end();
  void skip_spaces();
  std::string field();

  std::string_view rest_;
  std::string file_;
  uint32_t line_ = 1;
  uint32_t row_line_ = 1;
  std::vector<std::string> fields_;
};

/// A user's text as a field. A leading apostrophe keeps a spreadsheet from running it as a formula.
std::string csv_field(std::string text);

}  // namespace crowdsim
