#include "render/mip_pyramid.h"

#include <unistd.h>

#include "crowdsim/error.h"
#include "sim/core/limits.h"
#include "sim/io/image_rows.h"

namespace crowdsim::render {
namespace {

constexpr size_t kPixel = sizeof(glm::u8vec4);

[[noreturn]] void fail() {
  throw MachineError("cannot keep the ground image in a temporary file: " + std::generic_category().message(errno));
}

std::shared_ptr<std::FILE> temporary_file() {
  std::string name = std::filesystem::temp_directory_path() / "crowdsim-XXXXXX";
  std::FILE* file = fdopen(mkstemp(name.data()), "w+b");
  if (file == nullptr) fail();
  unlink(name.c_str());
  return {file, std::fclose};
}

}  // namespace

MipPyramid::MipPyramid(const std::filesystem::path& image, int least_side) : file_(temporary_file()) {
  const ImageSize whole = size_of_ground_image(image);
  levels_.push_back({{whole.width, whole.height}, 0});
  while (std::max(levels_.back().size.x, levels_.back().size.y) > least_side) {
    const Level last = levels_.back();
    levels_.push_back({(last.size + 1) / 2, last.start + static_cast<size_t>(last.size.x) * last.size.y});
  }
  filled_ = std::async(std::launch::async, [this, image, whole] {
    read_rows(
        image, kMostGroundPixels,
        [&](ImageSize now) {
          if (now != whole) throw InputError("it changed while it was read");
        },
        [&](std::span<const Rgba> row) {
          add_row(0, {reinterpret_cast<const glm::u8vec4*>(row.data()), row.size()});
          ++rows_done_;
          return !given_up_;
        });
  });
}

void MipPyramid::add_row(size_t index, std::span<const glm::u8vec4> row) {
  Level& level = levels_[index];
  const auto offset = static_cast<off_t>((level.start + level.rows++ * row.size()) * kPixel);
  if (pwrite(fileno(file_.get()), row.data(), row.size_bytes(), offset) != std::ssize(std::as_bytes(row))) fail();
  if (index + 1 == levels_.size()) return;
  if (level.rows % 2 == 1) level.last_row.assign(row.begin(), row.end());
  if (level.rows % 2 == 1 && level.rows < level.size.y) return;
  std::vector<glm::u8vec4> half(levels_[index + 1].size.x);
  for (size_t x = 0; x < half.size(); ++x) {
    const size_t next = std::min(2 * x + 1, row.size() - 1);
    half[x] = (glm::ivec4(row[2 * x]) + glm::ivec4(row[next]) + glm::ivec4(level.last_row[2 * x]) +
               glm::ivec4(level.last_row[next]) + 2) /
              4;
  }
  add_row(index + 1, half);
}

float MipPyramid::progress(bool wait) {
  if (filled_.valid() && (wait || filled_.wait_for(std::chrono::seconds(0)) == std::future_status::ready)) {
    filled_.get();
    ready_ = true;
  }
  return ready_ ? 1 : 0.99F * static_cast<float>(rows_done_) / static_cast<float>(size().y);
}

std::vector<glm::u8vec4> MipPyramid::read(int level, glm::ivec2 corner, int side) const {
  const glm::ivec2 last = levels_[level].size - 1;
  const int left = glm::clamp(corner.x, 0, last.x);
  std::vector<glm::u8vec4> row(glm::clamp(corner.x + side - 1, left, last.x) - left + 1);
  std::vector<glm::u8vec4> square;
  square.reserve(static_cast<size_t>(side) * side);
  for (int y = corner.y; y < corner.y + side; ++y) {
    const size_t first = levels_[level].start + static_cast<size_t>(glm::clamp(y, 0, last.y)) * (last.x + 1) + left;
    if (pread(fileno(file_.get()), row.data(), row.size() * kPixel, static_cast<off_t>(first * kPixel)) < 0) fail();
    for (int x = corner.x; x < corner.x + side; ++x) square.push_back(row[glm::clamp(x, 0, last.x) - left]);
  }
  return square;
}

}  // namespace crowdsim::render
