#include "sim/io/checksum.h"

#include <zlib.h>

namespace crowdsim {

uint32_t checksum_of(std::string_view bytes, uint32_t so_far) {
  if (bytes.empty()) return so_far;  // Given a null pointer, zlib would start afresh.
  return static_cast<uint32_t>(crc32_z(so_far, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
}

}  // namespace crowdsim
