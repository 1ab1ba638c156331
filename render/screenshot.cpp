#include "render/screenshot.h"

#include <stb_image_write.h>

#include "crowdsim/error.h"
#include "sim/io/files.h"

namespace crowdsim::render {

std::vector<glm::u8vec3> read_pixels(glm::ivec2 size) {
  std::vector<glm::u8vec3> pixels(static_cast<size_t>(size.x) * static_cast<size_t>(size.y));
  glPixelStorei(GL_PACK_ALIGNMENT, 1);
  glReadPixels(0, 0, size.x, size.y, GL_RGB, GL_UNSIGNED_BYTE, pixels.data());
  check_gl("reading the picture");
  return pixels;
}

void save_screenshot(const std::filesystem::path& file, glm::ivec2 size) {
  const std::vector<glm::u8vec3> pixels = read_pixels(size);
  std::string png;
  const auto append = [](void* target, void* bytes, int count) {
    static_cast<std::string*>(target)->append(static_cast<const char*>(bytes), static_cast<size_t>(count));
  };
  stbi_flip_vertically_on_write(1);
  if (stbi_write_png_to_func(append, &png, size.x, size.y, 3, pixels.data(), 0) == 0) {
    throw MachineError("out of memory while making " + file.string());
  }
  write_whole(file, png);
}

}  // namespace crowdsim::render
