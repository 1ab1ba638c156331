#include "sim/io/orientation.h"

#include <libexif/exif-data.h>

#include <memory>

namespace crowdsim {
namespace {

/// Returns the value of the tag Orientation, or 0.
int orientation_tag_in(std::span<const uint8_t> exif) {
  std::vector<uint8_t> block{'E', 'x', 'i', 'f', 0, 0};
  block.insert(block.end(), exif.begin(), exif.end());
  const std::unique_ptr<ExifData, void (*)(ExifData*)> data(
      exif_data_new_from_data(block.data(), static_cast<unsigned>(block.size())), exif_data_unref);
  // The first directory describes the image, and the second its thumbnail.
  const ExifEntry* entry = data ? exif_content_get_entry(data->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION) : nullptr;
  if (entry == nullptr || entry->format != EXIF_FORMAT_SHORT || entry->size < 2) return 0;
  return exif_get_short(entry->data, exif_data_get_byte_order(data.get()));
}

}  // namespace

Orientation::Orientation(std::span<const uint8_t> exif) {
  const int tag = orientation_tag_in(exif);
  transposed_ = tag >= 5 && tag <= 8;
  from_right_ = tag == 2 || tag == 3 || tag == 7 || tag == 8;
  from_bottom_ = tag == 3 || tag == 4 || tag == 6 || tag == 7;
}

std::vector<Rgba> Orientation::upright_row(std::span<const Rgba> pixels, ImageSize stored, size_t y) const {
  const auto width = static_cast<size_t>(stored.width);
  const auto height = static_cast<size_t>(stored.height);
  std::vector<Rgba> upright(transposed_ ? height : width);
  for (size_t x = 0; x < upright.size(); ++x) {
    const size_t column = transposed_ ? y : x;
    const size_t row = transposed_ ? x : y;
    upright[x] = pixels[(from_bottom_ ? height - 1 - row : row) * width + (from_right_ ? width - 1 - column : column)];
  }
  return upright;
}

}  // namespace crowdsim
