#pragma once
#include <glm/glm.hpp>
#include <memory>
#include <optional>
#include <string>
#include <vector>

struct GLFWwindow;

namespace crowdsim::engine {

/// Describes one input event. Events are queued, so that none is lost or reordered between two slow frames.
struct Input {
  enum Kind { kKey, kPress, kRelease, kMotion, kDrop, kClose };
  Kind kind = kKey;
  /// It holds a typed character, a key's name such as "Ctrl+Z" or "Delete", or the path of a dropped file.
  std::string text{};
  glm::dvec2 pixel{0};   ///< It counts pixels of the framebuffer from the bottom left.
  bool primary = false;  ///< It is set for the left button.
  bool shift = false;
};

/// Owns the GLFW window, its OpenGL context and Dear ImGui.
class Window {
 public:
  /// Throws MachineError if no window can be opened. Without `scale`, the panels take the monitor's.
  Window(glm::ivec2 size, bool wait_for_display, std::optional<double> scale);
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;
  ~Window();

  /// Returns the size of the framebuffer.
  [[nodiscard]] glm::ivec2 pixels() const;
  void set_title(const std::string& title);

  /// Starts ImGui's frame, and returns the events since the last one.
  std::vector<Input> begin_frame();
  /// Shows the frame, and returns when it is shown.
  void present() const;

 private:
  void listen();
  void add_pointer(Input::Kind kind, bool primary);
  void follow_monitor();
  void poll_events();

  std::unique_ptr<GLFWwindow, void (*)(GLFWwindow*)> handle_;
  std::optional<double> fixed_scale_;
  float scale_ = 0;
  float density_ = 0;  ///< One unit of the window's coordinates has so many pixels.
  std::string title_;
  glm::dvec2 cursor_{0};
  std::vector<Input> inputs_;
  std::vector<int> pressed_;  ///< These keys went down in this frame.
};

/// Draws what ImGui was given since begin_frame().
void draw_interface();

}  // namespace crowdsim::engine
