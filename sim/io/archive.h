// An archive holds values as bytes, behind a header and before a checksum. One function describes a layout for both
// writing and reading.
#pragma once
#include <bit>
#include <cstring>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "crowdsim/error.h"
#include "sim/io/files.h"

namespace crowdsim {

static_assert(std::endian::native == std::endian::little);

/// Returns zlib's CRC-32 of the bytes, carried on from `so_far`.
uint32_t checksum_of(std::string_view bytes, uint32_t so_far = 0);

template <class T>
std::string_view bytes_in(std::span<T> values) {
  return {reinterpret_cast<const char*>(values.data()), values.size_bytes()};
}

/// Plain values are copied as they lie in memory. Any other type needs a function transfer(archive, value).
template <class T>
concept Plain = std::is_trivially_copyable_v<T> && !std::is_pointer_v<T>;

/// Appends values to a file through a buffer, and keeps their checksum.
class ArchiveWriter {
 public:
  explicit ArchiveWriter(OutputFile& file) : file_(file) {}

  template <class... Values>
  void operator()(const Values&... values) {
    (put(values), ...);
  }
  void put_bytes(std::string_view bytes);
  /// Appends the checksum, and writes whatever is still buffered.
  void finish();

 private:
  template <class T>
  void put(const T& value) {
    if constexpr (Plain<T>) {
      put_bytes(bytes_in(std::span(&value, 1)));
    } else {
      transfer(*this, const_cast<T&>(value));  // With this archive, transfer() only reads the value.
    }
  }
  template <class T>
  void put(const std::optional<T>& value) {
    put(uint8_t{value.has_value()});
    if (value) put(*value);
  }
  template <class T>
  void put(const std::vector<T>& values) {
    put(uint64_t{values.size()});
    if constexpr (Plain<T> && !std::is_same_v<T, bool>) {
      put_bytes(bytes_in(std::span(values)));
    } else {
      for (const T& value : values) put(value);
    }
  }
  void put(const std::string& text) { put(std::vector(text.begin(), text.end())); }
  void put(const std::map<std::string, double>& values) {
    put(uint64_t{values.size()});
    for (const auto& [name, value] : values) (*this)(name, value);
  }

  OutputFile& file_;
  std::string waiting_;
  uint32_t checksum_ = 0;
};

/// Reads what an ArchiveWriter wrote. It throws InputError if the bytes run out.
class ArchiveReader {
 public:
  explicit ArchiveReader(std::string_view bytes) : rest_(bytes) {}

  template <class... Values>
  void operator()(Values&... values) {
    (get(values), ...);
  }
  [[nodiscard]] bool at_end() const { return rest_.empty(); }

 private:
  std::string_view take(size_t count);
  /// Reads the length of a list whose items take at least `item_bytes` each, and checks that it can fit.
  size_t take_count(size_t item_bytes);

  template <class T>
  void get(T& value) {
    if constexpr (Plain<T>) {
      std::memcpy(static_cast<void*>(&value), take(sizeof(T)).data(), sizeof(T));
    } else {
      transfer(*this, value);
    }
  }
  template <class T>
  void get(std::optional<T>& value) {
    if (take(1)[0] != 0) get(value.emplace());
  }
  template <class T>
  void get(std::vector<T>& values) {
    if constexpr (Plain<T>) {
      values.resize(take_count(sizeof(T)));
      const std::string_view bytes = take(values.size() * sizeof(T));
      if (!values.empty()) std::memcpy(static_cast<void*>(values.data()), bytes.data(), bytes.size());
    } else {
      for (size_t left = take_count(1); left > 0; --left) get(values.emplace_back());
    }
  }
  void get(std::vector<bool>& values) {
    for (const char value : take(take_count(1))) values.push_back(value != 0);
  }
  void get(std::string& text) { text = take(take_count(1)); }
  void get(std::map<std::string, double>& values) {
    for (size_t left = take_count(1); left > 0; --left) get(values[std::string(take(take_count(1)))]);
  }

  std::string_view rest_;
};

}  // namespace crowdsim
