#include "engine/runtime/capture.h"

#include <fmt/format.h>

#include "render/screenshot.h"

namespace crowdsim::engine {
namespace {

constexpr double kVideoRate = 25;
/// A GIF ends after this many seconds, because ffmpeg holds all its frames in memory to choose the palette.
constexpr double kLongestGif = 15;

}  // namespace

std::filesystem::path unused_file_name(const std::string& extension) {
  for (int number = 1;; ++number) {
    std::filesystem::path file = fmt::format("crowdsim-{}.{}", number, extension);
    if (!std::filesystem::exists(std::filesystem::symlink_status(file))) return file;
  }
}

void Capture::start_video(const std::string& extension, glm::ivec2 size) {
  if (finishing_.valid()) return session_.notify("The last video is still being written.");
  frames_owed_ = 1;
  seconds_left_ = extension == "gif" ? kLongestGif : HUGE_VAL;
  session_.notify_on_error(
      [&] { video_ = std::make_unique<render::Video>(unused_file_name(extension), size, kVideoRate); });
}

void Capture::stop_video() {
  if (!video_) return;
  finishing_ = std::async(std::launch::async, [video = std::move(video_)] {
    video->flush();
    // The name that was unused when the recording began may have been taken since, as by another window.
    std::filesystem::path file = unused_file_name(video->file().extension().string().substr(1));
    video->rename_to(file);
    return file;
  });
}

void Capture::capture(glm::ivec2 size, double seconds) {
  session_.notify_on_error([&] {
    if (finishing_.valid() && finishing_.wait_for(std::chrono::seconds(0)) == std::future_status::ready)
      session_.notify("Saved " + finishing_.get().string());
    if (std::exchange(wants_screenshot_, false)) {
      const std::filesystem::path file = unused_file_name("png");
      render::save_screenshot(file, size);
      session_.notify("Saved " + file.string());
    }
    seconds_left_ -= seconds;
    if (video_ && (video_->size() != size || seconds_left_ < 0)) stop_video();
    if (!video_) return;
    const auto copies = static_cast<int>(frames_owed_);
    frames_owed_ += std::min(seconds, 0.2) * kVideoRate - copies;
    // If the frame cannot be added, the video is discarded with this local.
    std::unique_ptr<render::Video> video = std::move(video_);
    if (copies > 0) video->add_frame(copies);
    video_ = std::move(video);
  });
}

}  // namespace crowdsim::engine
