// A DXF file is a sequence of groups, each a code and a value. A group with the code 0 begins a record.
#pragma once
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace crowdsim {

struct DxfGroup {
  int code;
  std::string_view value;

  [[nodiscard]] double number() const;
};

/// A record is an entity, a table's entry, an object, or the start or end of a section. It points into the file's text.
struct DxfRecord {
  std::string_view kind;
  size_t line = 0;
  std::vector<DxfGroup> groups{};

  /// These return the first group that has the code.
  [[nodiscard]] std::string_view text(int code) const;
  [[nodiscard]] double number(int code, double absent = 0) const;
  [[nodiscard]] bool has_flag(int code, unsigned flag) const;
};

class DxfRecords {
 public:
  explicit DxfRecords(std::string_view text) : rest_(text) {}

  /// Returns nothing at the end of the text. It throws InputError for a line that is no group code.
  std::optional<DxfRecord> next();
  [[nodiscard]] size_t line() const { return line_; }

 private:
  std::string_view next_line();

  std::string_view rest_;
  size_t line_ = 0;
};

}  // namespace crowdsim
