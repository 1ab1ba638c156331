#pragma once
#include <sys/types.h>

#include <filesystem>
#include <glm/glm.hpp>
#include <string>

namespace crowdsim::render {

/// Has ffmpeg write an MP4 or a GIF file. The video is written to a draft, and takes its name only when it is whole.
class Video {
 public:
  /// Starts ffmpeg. Throws InputError for a name that cannot take a video, and MachineError if there is no ffmpeg.
  Video(std::filesystem::path file, glm::ivec2 size, double frames_per_second);
  Video(const Video&) = delete;
  Video& operator=(const Video&) = delete;
  /// Discards a video that is not finished.
  ~Video();

  [[nodiscard]] glm::ivec2 size() const { return size_; }
  [[nodiscard]] const std::filesystem::path& file() const { return file_; }
  /// Appends the current framebuffer `copies` times. This call and those below throw MachineError if they fail.
  void add_frame(int copies = 1);
  /// Completes the video, and then replaces the file with it.
  void finish();
  /// These are the two halves of finish(), for a caller that settles on the name last. The first returns when the whole
  /// draft is on the disk.
  void flush();
  void rename_to(const std::filesystem::path& file) const;

 private:
  /// Waits for ffmpeg to end, and returns whether it succeeded.
  bool close();
  [[noreturn]] void fail();

  std::filesystem::path file_;
  std::filesystem::path target_;  ///< This is file_ with its symbolic links resolved.
  std::filesystem::path draft_;
  glm::ivec2 size_;
  int socket_ = -1;
  pid_t encoder_ = 0;
  std::string errors_;
};

}  // namespace crowdsim::render
