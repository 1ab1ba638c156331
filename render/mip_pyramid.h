#pragma once
#include <atomic>
#include <filesystem>
#include <future>
#include <glm/glm.hpp>
#include <span>
#include <vector>

namespace crowdsim::render {

/// Holds an image and its mip levels, each half the size of the last, in a temporary file that a background thread
/// fills. The image may therefore be larger than the memory.
class MipPyramid {
 public:
  /// Starts to read the image. The last level is at most `least_side` pixels a side. Throws InputError if the file has
  /// no PNG or JPEG header.
  MipPyramid(const std::filesystem::path& image, int least_side);
  MipPyramid(const MipPyramid&) = delete;
  MipPyramid& operator=(const MipPyramid&) = delete;
  ~MipPyramid() { given_up_ = true; }

  /// Returns the fraction that has been read, after waiting for all of it if `wait` is set. Throws, once, what went
  /// wrong in the thread.
  float progress(bool wait);
  [[nodiscard]] int levels() const { return static_cast<int>(levels_.size()); }
  [[nodiscard]] glm::ivec2 size() const { return levels_.front().size; }
  /// Returns a square of one level, row by row from the top. Beyond the image, its edge repeats.
  [[nodiscard]] std::vector<glm::u8vec4> read(int level, glm::ivec2 corner, int side) const;

 private:
  struct Level {
    glm::ivec2 size;
    size_t start;  ///< This many pixels precede the level in the file.
    int rows = 0;
    std::vector<glm::u8vec4> last_row{};
  };
  void add_row(size_t index, std::span<const glm::u8vec4> row);

  std::vector<Level> levels_;
  std::shared_ptr<std::FILE> file_;
  std::atomic<int> rows_done_ = 0;
  std::atomic<bool> given_up_ = false;
  bool ready_ = false;
  /// It is the last member, so that destruction waits for it before anything else goes.
  std::future<void> filled_;
};

}  // namespace crowdsim::render
