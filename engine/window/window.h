#pragma once
#include <glm/glm.hpp>
#include <memory>
#include <optional>
#include <string>
#include <vector>

struct GLFWwindow;

namespace crowdsim::engine {

/// Events are queued, so that none is lost or misplaced between two slow frames.
struct Input {
  enum Kind { kKey, kPress, kRelease, kMotion, kDrop, kClose };
  Kind kind = kKey;
  /// A typed character, or a name such as "Ctrl+Z" or "Delete"; or the file that was dropped.
  std::string text{};
  glm::dvec2 pixel{0};   ///< Of the framebuffer, from the bottom left.
  bool primary = false;  ///< The left button.
  bool shift = false;
};

/// The GLFW window with its OpenGL context and Dear ImGui. Throws MachineError.
class Window {
 public:
  /// Without `scale`, panels have that of the monitor.
  Window(glm::ivec2 size, bool wait_for_display, std::optional<double> scale);
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;
  ~Window();

  /// The size of the framebuffer.
  [[nodiscard]] glm::ivec2 pixels() const;
  void set_title(const std::string& title);

  /// Starts ImGui's frame, and returns the events since the last.
  std::vector<Input> begin_frame();
  /// Shows the frame, and returns when it is shown.
  void present() const;

 private:
  void listen();
  void add_pointer(Input::Kind kind, bool primary);
  void set_scale(float scale);

  std::unique_ptr<GLFWwindow, void (*)(GLFWwindow*)> handle_;
  std::optional<double> fixed_scale_;
  float scale_ = 0;
  std::string title_;
  glm::dvec2 cursor_{0};
  std::vector<Input> inputs_;
  std::vector<int> pressed_;  ///< Keys, in this frame.
};

/// Draws what ImGui was given since begin_frame().
void draw_interface();

}  // namespace crowdsim::engine
