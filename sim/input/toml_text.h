#pragma once
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "sim/core/text.h"
#include "sim/input/toml_table.h"

namespace crowdsim {

/// This refers to [kind], or to one of the [[kind]]. An empty kind is the top of the file.
struct TableRef {
  std::string kind;
  size_t index = 0;
  bool operator==(const TableRef&) const = default;
};

/// Entries are keys with the text of their values.
using Entries = std::vector<std::pair<std::string, std::string>>;

/// Changes TOML in place, so that comments, order and layout stay. Each change throws InputError, and is not made, if
/// the result is no TOML.
class TomlText {
 public:
  TomlText(const std::string& text, std::string name);

  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] size_t count(const std::string& kind) const;
  /// Returns null if there is no such table.
  [[nodiscard]] const toml::table* find(const TableRef& ref) const;
  /// Returns the entries as they are written and in that order, without the tables that have lines of their own.
  [[nodiscard]] Entries entries(const TableRef& ref) const;

  /// Sets a key, and adds [kind] if need be.
  void set(const TableRef& ref, const std::string& key, const std::string& value);
  void erase(const TableRef& ref, const std::string& key);
  /// Adds one more [[kind]].
  void append(const std::string& kind, const Entries& entries);
  void remove(const TableRef& ref);

 private:
  [[nodiscard]] size_t offset(toml::source_position position) const;
  [[nodiscard]] size_t line_after(size_t at) const;
  /// Returns where the last value ends. With `with_tables`, the tables within this one count too.
  [[nodiscard]] size_t end_of(const toml::table& table, bool with_tables) const;
  void add_lines(size_t at, std::string lines);
  /// Cuts an item out of a list, and one comma with it.
  void cut_from_list(size_t begin, size_t end);
  void splice(size_t begin, size_t end, const std::string& text);

  std::string text_;
  std::string name_;
  std::shared_ptr<const toml::table> root_;
  std::vector<size_t> lines_;
};

}  // namespace crowdsim
