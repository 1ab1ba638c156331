#pragma once
#include <atomic>
#include <filesystem>
#include <future>
#include <glm/glm.hpp>
#include <span>
#include <vector>

namespace crowdsim::render {

/// An image and its halvings, in a temporary file that a thread fills. So the image may be larger than the memory.
class MipPyramid {
 public:
  /// The last level is at most `least_side` pixels a side. Throws InputError if the file has no image's header.
  MipPyramid(const std::filesystem::path& image, int least_side);
  MipPyramid(const MipPyramid&) = delete;
  MipPyramid& operator=(const MipPyramid&) = delete;
  ~MipPyramid() { given_up_ = true; }

  /// From 0 to 1. Throws, once, what went wrong.
  float progress(bool wait);
  [[nodiscard]] int levels() const { return static_cast<int>(levels_.size()); }
  [[nodiscard]] glm::ivec2 size() const { return levels_.front().size; }
  /// A square of a level, from the top down. Beyond the image, its edge repeats.
  [[nodiscard]] std::vector<glm::u8vec4> read(int level, glm::ivec2 corner, int side) const;

 private:
  struct Level {
    glm::ivec2 size;
    size_t start;  ///< Pixels before it in the file.
    int rows = 0;
    std::vector<glm::u8vec4> last_row{};
  };
  void add_row(size_t index, std::span<const glm::u8vec4> row);

  std::vector<Level> levels_;
  std::shared_ptr<std::FILE> file_;
  std::atomic<int> rows_done_ = 0;
  std::atomic<bool> given_up_ = false;
  bool ready_ = false;
  std::future<void> filled_;  ///< Last, so that it is waited for first.
};

}  // namespace crowdsim::render
