#include "sim/input/toml_text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "sim/core/text.h"
#include "sim/input/settings.h"

namespace crowdsim {
namespace {

bool has_own_lines(const toml::node& node) {
  return (node.is_table() && !node.as_table()->is_inline()) ||
         (node.is_array_of_tables() && has_own_lines(node.as_array()->front()));
}

}  // namespace

TomlText::TomlText(const std::string& text, std::string name) : name_(std::move(name)) { splice(0, 0, text); }

void TomlText::splice(size_t begin, size_t end, const std::string& text) {
  std::string changed = text_.substr(0, begin) + text + text_.substr(end);
  toml::table root = parse_toml(changed, name_);
  fill_in_formulas(root);
  root_ = std::make_shared<toml::table>(std::move(root));
  text_ = std::move(changed);
  lines_ = {0};
  while (lines_.back() < text_.size()) lines_.push_back(line_after(lines_.back()));
}

size_t TomlText::offset(toml::source_position position) const {
  size_t at = lines_.at(position.line - 1);
  // Columns count characters, not bytes.
  for (size_t column = 1; column < position.column && at < text_.size(); ++column) {
    for (++at; at < text_.size() && (text_[at] & 0xC0) == 0x80;) ++at;
  }
  return at;
}

size_t TomlText::line_after(size_t at) const { return std::min(text_.find('\n', at), text_.size() - 1) + 1; }

size_t TomlText::end_of(const toml::table& table, bool with_tables) const {
  size_t end = offset(table.source().begin);
  for (const auto& [key, node] : table) {
    if (!has_own_lines(node)) end = std::max(end, offset(node.source().end));
    if (!has_own_lines(node) || !with_tables) continue;
    end = std::max(end, end_of(node.is_table() ? *node.as_table() : *node.as_array()->back().as_table(), true));
  }
  return end;
}

size_t TomlText::count(const std::string& kind) const {
  const toml::array* list = root_->get_as<toml::array>(kind);
  return list != nullptr ? list->size() : root_->contains(kind) ? 1 : 0;
}

const toml::table* TomlText::find(const TableRef& ref) const {
  if (ref.kind.empty()) return root_.get();
  const toml::array* list = root_->get_as<toml::array>(ref.kind);
  return list != nullptr ? list->get_as<toml::table>(ref.index) : root_->get_as<toml::table>(ref.kind);
}

Entries TomlText::entries(const TableRef& ref) const {
  std::map<size_t, Entries::value_type> sorted;
  if (const toml::table* table = find(ref)) {
    for (const auto& [key, node] : *table) {
      const size_t begin = offset(node.source().begin);
      if (!has_own_lines(node))
        sorted[begin] = {std::string(key.str()), text_.substr(begin, offset(node.source().end) - begin)};
    }
  }
  Entries all;
  for (auto& [begin, entry] : sorted) all.push_back(std::move(entry));
  return all;
}

void TomlText::add_lines(size_t at, std::string lines) {
  if (at > 0 && text_[at - 1] != '\n') lines.insert(0, 1, '\n');
  const bool windows = text_.find("\r\n") != std::string::npos;
  for (size_t i = 0; windows && (i = lines.find('\n', i)) != std::string::npos; i += 2) lines.insert(i, 1, '\r');
  splice(at, at, lines);
}

void TomlText::set(const TableRef& ref, const std::string& key, const std::string& value) {
  const toml::table* table = find(ref);
  const std::string entry = key + " = " + value;
  if (table == nullptr) return add_lines(text_.size(), fmt::format("\n[{}]\n{}\n", ref.kind, entry));
  if (const toml::node* old = table->get(key)) {
    if (has_own_lines(*old)) throw InputError(name_, in_quotes(key) + " is a table; change it in the file");
    return splice(offset(old->source().begin), offset(old->source().end), value);
  }
  const size_t begin = offset(table->source().begin);
  const size_t end = table->empty() ? begin + 1 : end_of(*table, false);
  if (table->is_inline()) return splice(end, end, (table->empty() ? " " : ", ") + entry);
  const bool dotted = !ref.kind.empty() && text_[begin] != '[';
  add_lines(line_after(end), (dotted ? ref.kind + "." : "") + entry + "\n");
}

void TomlText::cut_from_list(size_t begin, size_t end) {
  const size_t next = text_.find_first_not_of(" \t", end);
  const size_t last = text_.find_last_not_of(" \t", begin - 1);
  if (text_[next] == ',') return splice(begin, text_.find_first_not_of(' ', next + 1), "");
  splice(text_[last] == ',' ? last : begin, end, "");
}

void TomlText::erase(const TableRef& ref, const std::string& key) {
  const toml::table* table = find(ref);
  if (table == nullptr || !table->contains(key)) return;
  const auto entry = table->find(key);
  const toml::source_position begin = entry->first.source().begin;
  const size_t end = offset(entry->second.source().end);
  if (table->is_inline()) return cut_from_list(offset(begin), end);
  splice(lines_[begin.line - 1], line_after(end), "");
}

void TomlText::append(const std::string& kind, const Entries& entries) {
  std::vector<std::string> lines;
  for (const auto& [key, value] : entries) lines.push_back(fmt::format("{} = {}", key, value));
  const toml::array* list = root_->get_as<toml::array>(kind);
  if (list == nullptr || has_own_lines(*list))
    return add_lines(text_.size(), fmt::format("\n[[{}]]\n{}\n", kind, fmt::join(lines, "\n")));
  const size_t at = list->empty() ? offset(list->source().begin) + 1 : offset(list->back().source().end);
  splice(at, at, fmt::format("{}{{ {} }}", list->empty() ? "" : ", ", fmt::join(lines, ", ")));
}

void TomlText::remove(const TableRef& ref) {
  const toml::table* table = find(ref);
  if (table == nullptr) return;
  if (table->is_inline()) return cut_from_list(offset(table->source().begin), offset(table->source().end));
  size_t line = table->source().begin.line - 1;
  if (line > 0 && text_.find_first_not_of("\r\n", lines_[line - 1]) >= lines_[line])
    --line;  // The empty line above goes too.
  splice(lines_[line], line_after(end_of(*table, true)), "");
}

}  // namespace crowdsim
