#include "sim/io/columns.h"

#include "sim/core/text.h"

namespace crowdsim {

std::string_view ByteCursor::take(uint64_t count, size_t width) {
  if (width == 0 || count > rest_.size() / width) throw InputError("it ends too soon");
  const std::string_view taken = rest_.substr(0, count * width);
  rest_.remove_prefix(taken.size());
  return taken;
}

void ColumnWriter::put_bytes(std::string_view bytes) {
  for (const char byte : bytes) put(byte);
}

void ColumnWriter::put_header(const std::string& name, uint32_t width, uint64_t count) {
  put(static_cast<uint8_t>(name.size()));
  put_bytes(name);
  put(width);
  put(count);
}

void ColumnWriter::flush() {
  const std::string_view bytes(buffer_.data(), used_);
  checksum_ = checksum_of(bytes, checksum_);
  file_.append(bytes);
  used_ = 0;
}

void ColumnWriter::finish() {
  flush();
  file_.append(bytes_in(std::span(&checksum_, 1)));
}

void ColumnReader::parse(ByteCursor bytes) {
  while (!bytes.at_end()) {
    const std::string name(bytes.take(bytes.next<uint8_t>()));
    const auto width = bytes.next<uint32_t>();
    const auto count = bytes.next<uint64_t>();
    const std::string_view values = bytes.take(count, width);
    add(name, {values.data(), width, width, values.size() / width});
  }
}

void ColumnReader::add(const std::string& name, const Column& column) {
  if (!columns_.emplace(name, column).second) refuse(name);
}

void ColumnReader::add_copy(const std::string& name, std::string bytes, size_t width) {
  const std::string& kept = copies_.emplace_back(std::move(bytes));
  add(name, {kept.data(), width, width, kept.size() / width});
}

std::optional<ColumnReader::Column> ColumnReader::take(const std::string& name, size_t width) {
  const auto found = columns_.extract(name);
  if (found.empty()) return std::nullopt;
  if (found.mapped().width != width) refuse(name);
  return found.mapped();
}

void ColumnReader::require_all_read() const {
  if (!columns_.empty())
    throw InputError("a later crowdsim made it: this one does not know its column " +
                     in_quotes(columns_.begin()->first));
}

void ColumnReader::refuse(const std::string& name) {
  throw InputError("its column " + in_quotes(name) + " is damaged");
}

}  // namespace crowdsim
