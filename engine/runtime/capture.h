#pragma once
#include "engine/runtime/session.h"
#include "render/video.h"

namespace crowdsim::engine {

/// Returns the first of crowdsim-1.EXTENSION, crowdsim-2.EXTENSION and so on that is not in the working folder.
std::filesystem::path unused_file_name(const std::string& extension);

/// Takes the window's screenshots and videos, which show the scene without the panels.
class Capture {
 public:
  explicit Capture(Session& session) : session_(session) {}

  void take_screenshot() { wants_screenshot_ = true; }
  void start_video(const std::string& extension, glm::ivec2 size);
  /// Ends the recording. A background thread finishes the file.
  void stop_video();
  /// Saves the frame if a screenshot or a video wants it. Call it after the scene is drawn and before the panels are;
  /// `seconds` is the real time since the last call.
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
