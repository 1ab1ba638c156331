#include "render/image_rows.h"

#include <png.h>

#include <array>
#include <cstdio>
#include <memory>
#include <vector>
// after <cstdio>, which it needs
#include <jpeglib.h>

#include "sim/core/memory.h"
#include "sim/error.h"

namespace crowdsim::render {
namespace {

using Begin = std::function<void(glm::ivec2)>;
using Row = std::function<bool(std::span<const glm::u8vec4>)>;

// Both libraries want an error handler that does not return. Exceptions pass through their frames.
[[noreturn]] void fail_png(png_structp /*reader*/, const char* cause) { throw InputError(cause); }
[[noreturn]] void fail_jpeg(j_common_ptr reader) {
  std::array<char, JMSG_LENGTH_MAX> cause{};
  reader->err->format_message(reader, cause.data());
  throw InputError(cause.data());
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
  if (4 * width * held > free_host_memory() / 2)
    throw InputError("it is too large for the memory unless it is saved without interlacing");
  begin({width, height});
  if (!row) return;
  std::vector<glm::u8vec4> pixels(width * held);
  for (int pass = 1; pass <= passes; ++pass) {
    for (size_t y = 0; y < height; ++y) {
      glm::u8vec4* own = &pixels[y % held * width];
      png_read_row(png, &own->x, nullptr);
      if (pass == passes && !row({own, width})) return;
    }
  }
}

void read_jpeg(std::FILE* file, const Begin& begin, const Row& row) {
  jpeg_error_mgr errors{};
  jpeg_decompress_struct jpeg{};
  jpeg.err = jpeg_std_error(&errors);
  errors.error_exit = fail_jpeg;
  errors.output_message = [](j_common_ptr /*reader*/) {};
  jpeg_create_decompress(&jpeg);
  const std::shared_ptr<jpeg_decompress_struct> owner(&jpeg, jpeg_destroy_decompress);
  jpeg_stdio_src(&jpeg, file);
  jpeg_read_header(&jpeg, TRUE);
  jpeg.out_color_space = JCS_EXT_RGBA;
  begin({jpeg.image_width, jpeg.image_height});
  if (!row) return;
  jpeg_start_decompress(&jpeg);
  std::vector<glm::u8vec4> pixels(jpeg.output_width);
  while (jpeg.output_scanline < jpeg.output_height) {
    JSAMPROW bytes = &pixels[0].x;
    jpeg_read_scanlines(&jpeg, &bytes, 1);
    if (!row(pixels)) return;
  }
}

}  // namespace

void read_rows(const std::filesystem::path& file, const Begin& begin, const Row& row) {
  try {
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> stream(std::fopen(file.c_str(), "rb"), std::fclose);
    if (!stream) throw InputError(std::generic_category().message(errno));
    const int first = std::ungetc(std::fgetc(stream.get()), stream.get());
    if (first != 0x89 && first != 0xFF) throw InputError("it is no PNG or JPEG file");
    (first == 0x89 ? read_png : read_jpeg)(stream.get(), begin, row);
  } catch (const InputError& error) {
    throw InputError("cannot read " + file.string() + ": " + error.what());
  }
}

glm::ivec2 size_of_image(const std::filesystem::path& file) {
  glm::ivec2 found{0};
  read_rows(file, [&](glm::ivec2 size) { found = size; }, {});
  return found;
}

}  // namespace crowdsim::render
