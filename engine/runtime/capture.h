#pragma once
#include "engine/runtime/session.h"
#include "render/video.h"

namespace crowdsim::engine {

/// crowdsim-1.EXTENSION in the working folder, or the first free number after it.
std::filesystem::path free_file(const std::string& extension);

/// The window's screenshots and videos, which show the scene without the panels.
class Capture {
 public:
  explicit Capture(Session& session) : session_(session) {}

  void take_screenshot() { wants_screenshot_ = true; }
  void start_video(const std::string& extension, glm::ivec2 size);
  /// The file is finished in the background.
  void stop_video();
  /// Call it when the scene is drawn, `seconds` after the last time.
  void capture(glm::ivec2 size, double seconds);
  [[nodiscard]] bool recording() const { return video_ != nullptr; }

 private:
  Session& session_;
  bool wants_screenshot_ = false;
  std::unique_ptr<render::Video> video_;
  double frames_owed_ = 0;
  double seconds_left_ = 0;
  std::future<std::filesystem::path> finishing_;
};

}  // namespace crowdsim::engine
