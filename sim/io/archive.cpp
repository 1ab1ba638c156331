#include "sim/io/archive.h"

#include <zlib.h>

namespace crowdsim {

uint32_t checksum_of(std::string_view bytes, uint32_t so_far) {
  if (bytes.empty()) return so_far;  // Given a null pointer, zlib would start afresh.
  return static_cast<uint32_t>(crc32_z(so_far, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
}

void ArchiveWriter::put_bytes(std::string_view bytes) {
  checksum_ = checksum_of(bytes, checksum_);
  if (waiting_.size() + bytes.size() < kMebibyte) {
    waiting_ += bytes;
    return;
  }
  file_.append(waiting_);
  waiting_.clear();
  file_.append(bytes);
}

void ArchiveWriter::finish() {
  waiting_ += bytes_in(std::span(&checksum_, 1));
  file_.append(waiting_);
}

std::string_view ArchiveReader::take(size_t count) {
  if (count > rest_.size()) throw InputError("it ends too soon");
  const std::string_view taken = rest_.substr(0, count);
  rest_.remove_prefix(count);
  return taken;
}

size_t ArchiveReader::take_count(size_t item_bytes) {
  uint64_t count = 0;
  get(count);
  if (count > rest_.size() / item_bytes) throw InputError("it ends too soon");
  return count;
}

}  // namespace crowdsim
