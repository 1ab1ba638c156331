#pragma once
#include <array>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <span>

namespace crowdsim {

using Rgba = std::array<uint8_t, 4>;

/// An image's size is given in pixels.
struct ImageSize {
  int width = 0;
  int height = 0;
  bool operator==(const ImageSize&) const = default;
};

/// Reads a PNG or JPEG file from the top down, as its EXIF orientation shows it. It holds only a row at a time, unless
/// the image is interlaced or must be turned. It calls begin(size), and then row(pixels) until that returns false;
/// `row` may be empty. It throws InputError for a bad file.
void read_rows(const std::filesystem::path& file, uint64_t most_pixels, const std::function<void(ImageSize)>& begin,
               const std::function<bool(std::span<const Rgba>)>& row);

/// Reads only the header of the image. It throws InputError past the limit on ground images.
ImageSize size_of_ground_image(const std::filesystem::path& file);

}  // namespace crowdsim
