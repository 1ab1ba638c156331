#include "sim/io/image_rows.h"

#include <fmt/format.h>
#include <png.h>

#include <array>
#include <cstdio>
#include <memory>
#include <string_view>
#include <vector>
// It needs <cstdio> before it.
#include <jpeglib.h>
// It needs <jpeglib.h> before it.
#include <jerror.h>

#include "sim/core/limits.h"
#include "sim/core/memory.h"
#include "sim/core/text.h"
#include "sim/io/orientation.h"

namespace crowdsim {
namespace {

/// It is given the size as stored, and the EXIF data.
using Begin = std::function<void(ImageSize, std::span<const uint8_t>)>;
using Row = std::function<bool(std::span<const Rgba>)>;

// Both libraries want an error handler that does not return. Exceptions pass through their frames.
[[noreturn]] void fail_png(png_structp /*reader*/, const char* cause) { throw InputError(cause); }
[[noreturn]] void fail_jpeg(j_common_ptr reader) {
  std::array<char, JMSG_LENGTH_MAX> cause{};
  reader->err->format_message(reader, cause.data());
  throw InputError(cause.data());
}

void require_room_for(uint64_t bytes) {
  if (bytes > free_host_memory() / 2)
    throw InputError("it is too large for the memory unless it is saved upright and without interlacing");
}

void read_png(std::FILE* file, const Begin& begin, const Row& row) {
  png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, nullptr, fail_png, [](png_structp, const char*) {});
  png_infop info = png_create_info_struct(png);
  const std::shared_ptr<void> owner(nullptr, [&](void* /*nothing*/) { png_destroy_read_struct(&png, &info, nullptr); });
  png_init_io(png, file);
  png_read_info(png, info);
  png_set_expand(png);
  png_set_strip_16(png);
  png_set_gray_to_rgb(png);
  png_set_add_alpha(png, 255, PNG_FILLER_AFTER);
  const int passes = png_set_interlace_handling(png);
  png_read_update_info(png, info);
  const size_t width = png_get_image_width(png, info);
  const size_t height = png_get_image_height(png, info);
  const size_t held = passes > 1 ? height : 1;
  png_uint_32 exif_size = 0;
  png_bytep exif = nullptr;
  png_get_eXIf_1(png, info, &exif_size, &exif);
  begin({static_cast<int>(width), static_cast<int>(height)}, {exif, exif_size});
  require_room_for(4 * width * held);
  if (!row) return;
  std::vector<Rgba> pixels(width * held);
  for (int pass = 1; pass <= passes; ++pass) {
    for (size_t y = 0; y < height; ++y) {
      Rgba* own = &pixels[y % held * width];
      png_read_row(png, own->data(), nullptr);
      if (pass == passes && !row({own, width})) return;
    }
  }
}

std::span<const uint8_t> exif_of(const jpeg_decompress_struct& jpeg) {
  constexpr std::string_view kMark("Exif\0\0", 6);
  for (const jpeg_marker_struct* marker = jpeg.marker_list; marker != nullptr; marker = marker->next) {
    if (std::string_view(reinterpret_cast<const char*>(marker->data), marker->data_length).starts_with(kMark))
      return std::span(marker->data, marker->data_length).subspan(kMark.size());
  }
  return {};
}

void read_jpeg(std::FILE* file, const Begin& begin, const Row& row) {
  jpeg_error_mgr errors{};
  jpeg_decompress_struct jpeg{};
  jpeg.err = jpeg_std_error(&errors);
  errors.error_exit = fail_jpeg;
  errors.emit_message = [](j_common_ptr reader, int /*level*/) {
    if (reader->err->msg_code == JWRN_JPEG_EOF) fail_jpeg(reader);  // Otherwise the rest would be grey.
  };
  jpeg_create_decompress(&jpeg);
  const std::shared_ptr<jpeg_decompress_struct> owner(&jpeg, jpeg_destroy_decompress);
  jpeg_stdio_src(&jpeg, file);
  jpeg_save_markers(&jpeg, JPEG_APP0 + 1, 0xFFFF);
  jpeg_read_header(&jpeg, TRUE);
  jpeg.out_color_space = JCS_EXT_RGBA;
  begin({static_cast<int>(jpeg.image_width), static_cast<int>(jpeg.image_height)}, exif_of(jpeg));
  if (jpeg_has_multiple_scans(&jpeg) != 0) require_room_for(uint64_t{6} * jpeg.image_width * jpeg.image_height);
  if (!row) return;
  jpeg_start_decompress(&jpeg);
  std::vector<Rgba> pixels(jpeg.output_width);
  while (jpeg.output_scanline < jpeg.output_height) {
    JSAMPROW bytes = pixels[0].data();
    jpeg_read_scanlines(&jpeg, &bytes, 1);
    if (!row(pixels)) return;
  }
}

/// Passes on the rows of an image that is stored upright. It gathers any other whole, and then turns it.
void read_upright(decltype(read_png)& read, std::FILE* file, const std::function<void(ImageSize)>& begin,
                  const Row& row) {
  Orientation orientation;
  ImageSize stored;
  std::vector<Rgba> whole;
  const auto begin_stored = [&](ImageSize size, std::span<const uint8_t> exif) {
    orientation = Orientation(exif);
    stored = size;
    begin(orientation.upright_size(stored));
    if (orientation.is_upright()) return;
    const size_t pixels = static_cast<size_t>(size.width) * size.height;
    require_room_for(pixels * sizeof(Rgba));
    if (row) whole.reserve(pixels);
  };
  const Row stored_row = [&](std::span<const Rgba> pixels) {
    if (orientation.is_upright()) return row(pixels);
    whole.insert(whole.end(), pixels.begin(), pixels.end());
    return true;
  };
  read(file, begin_stored, row ? stored_row : Row());
  for (int y = 0; !whole.empty() && y < orientation.upright_size(stored).height; ++y) {
    if (!row(orientation.upright_row(whole, stored, y))) return;
  }
}

}  // namespace

void read_rows(const std::filesystem::path& file, uint64_t most_pixels, const std::function<void(ImageSize)>& begin,
               const Row& row) {
  try {
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> stream(std::fopen(file.c_str(), "rb"), std::fclose);
    if (!stream) throw InputError(std::generic_category().message(errno));
    const int first = std::ungetc(std::fgetc(stream.get()), stream.get());
    if (first != 0x89 && first != 0xFF) throw InputError("it is no PNG or JPEG file");
    const auto within_limit = [&](ImageSize size) {
      if (static_cast<uint64_t>(size.width) * size.height > most_pixels)
        throw InputError(fmt::format("its {} x {} pixels are more than the limit of {}", size.width, size.height,
                                     with_commas(most_pixels)));
      begin(size);
    };
    read_upright(first == 0x89 ? read_png : read_jpeg, stream.get(), within_limit, row);
  } catch (const InputError& error) {
    throw InputError("cannot read " + file.string() + ": " + error.what());
  }
}

ImageSize size_of_ground_image(const std::filesystem::path& file) {
  ImageSize found;
  read_rows(file, kMostGroundPixels, [&](ImageSize size) { found = size; }, {});
  return found;
}

}  // namespace crowdsim
