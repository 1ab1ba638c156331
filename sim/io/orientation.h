// A camera or a scanner stores an image as it lay, and says in its EXIF data how to turn or mirror it.
#pragma once
#include <vector>

#include "sim/io/image_rows.h"

namespace crowdsim {

/// An orientation leads from the upright image to the stored one.
class Orientation {
 public:
  Orientation() = default;
  /// Reads EXIF data from their TIFF header on. Without a valid orientation in them, the image is stored upright.
  explicit Orientation(std::span<const uint8_t> exif);

  [[nodiscard]] bool is_upright() const { return !transposed_ && !from_right_ && !from_bottom_; }
  [[nodiscard]] ImageSize upright_size(ImageSize stored) const {
    return transposed_ ? ImageSize{stored.height, stored.width} : stored;
  }
  /// Returns a row of the upright image, given all the stored pixels.
  [[nodiscard]] std::vector<Rgba> upright_row(std::span<const Rgba> pixels, ImageSize stored, size_t y) const;

 private:
  bool transposed_ = false;  ///< An upright row is a stored column.
  // These two tell from where the stored columns and rows are counted.
  bool from_right_ = false;
  bool from_bottom_ = false;
};

}  // namespace crowdsim
