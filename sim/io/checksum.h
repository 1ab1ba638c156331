#pragma once
#include <cstdint>
#include <span>
#include <string_view>

namespace crowdsim {

/// Returns zlib's CRC-32 of the bytes, carried on from `so_far`.
uint32_t checksum_of(std::string_view bytes, uint32_t so_far = 0);

template <class T>
std::string_view bytes_in(std::span<T> values) {
  return {reinterpret_cast<const char*>(values.data()), values.size_bytes()};
}

}  // namespace crowdsim
