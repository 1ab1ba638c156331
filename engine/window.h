#pragma once
#include <glm/glm.hpp>
#include <memory>
#include <string>

struct GLFWwindow;

namespace crowdsim::engine {

/// The GLFW window with its OpenGL context and Dear ImGui. Throws MachineError.
class Window {
 public:
  Window(const std::string& title, glm::ivec2 size, bool wait_for_display);
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;
  ~Window();

  [[nodiscard]] bool should_close() const;
  /// The size of the framebuffer.
  [[nodiscard]] glm::ivec2 pixels() const;

  /// Takes the events, and starts ImGui's frame.
  void begin_frame() const;
  /// Shows the frame, and returns when it is shown.
  void present() const;

 private:
  std::unique_ptr<GLFWwindow, void (*)(GLFWwindow*)> handle_;
};

/// Draws what ImGui was given since begin_frame().
void draw_interface();

}  // namespace crowdsim::engine
