#include "engine/window/window.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <backends/imgui_impl_glfw.h>
#include <backends/imgui_impl_opengl3.h>
#include <imgui.h>

#include <cmath>
#include <map>
#include <utility>

#include "crowdsim/error.h"
#include "engine/window/imgui_versions.h"
#include "engine/window/style.h"
#include "render/gl.h"

namespace crowdsim::engine {
namespace {

[[noreturn]] void fail() {
  const char* cause = nullptr;
  glfwGetError(&cause);
  const std::string message = std::string("cannot open a window: ") + (cause == nullptr ? "unknown cause" : cause) +
                              ". 'crowdsim run' and 'crowdsim --bench' need no display";
  glfwTerminate();
  throw MachineError(message);
}

GLFWwindow* open(glm::ivec2 size) {
  if (glfwInit() == GLFW_FALSE) fail();
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 4);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
  if (GLFWmonitor* monitor = glfwGetPrimaryMonitor()) {
    glm::ivec2 room{0};
    glfwGetMonitorWorkarea(monitor, nullptr, nullptr, &room[0], &room[1]);
    if (room[0] > 0 && room[1] > 0) size = glm::min(size, room);
  }
  GLFWwindow* window = glfwCreateWindow(size[0], size[1], "crowdsim", nullptr, nullptr);
  if (window == nullptr) fail();
  return window;
}

/// Returns the name of a special key or a Ctrl shortcut, and "" for any other key.
std::string name_of(int key, int scancode, int modifiers) {
  static const std::map<int, const char*> names{{GLFW_KEY_ESCAPE, "Esc"},       {GLFW_KEY_DELETE, "Delete"},
                                                {GLFW_KEY_BACKSPACE, "Delete"}, {GLFW_KEY_LEFT, "Left"},
                                                {GLFW_KEY_RIGHT, "Right"},      {GLFW_KEY_F1, "F1"}};
  if (names.contains(key)) return names.at(key);
  const char* letter = glfwGetKeyName(key, scancode);  // This name follows the keyboard's layout.
  if ((modifiers & GLFW_MOD_CONTROL) == 0 || letter == nullptr) return "";
  return std::string((modifiers & GLFW_MOD_SHIFT) != 0 ? "Ctrl+Shift+" : "Ctrl+") +
         static_cast<char>(std::toupper(*letter & 127));
}

Window& owner(GLFWwindow* window) { return *static_cast<Window*>(glfwGetWindowUserPointer(window)); }

}  // namespace

Window::Window(glm::ivec2 size, bool wait_for_display, std::optional<double> scale)
    : handle_(open(size), [](GLFWwindow* /*window*/) { glfwTerminate(); }), fixed_scale_(scale) {
  glfwMakeContextCurrent(handle_.get());
  render::load_gl(glfwGetProcAddress);
  glfwSwapInterval(wait_for_display ? 1 : 0);

  ImGui::CreateContext();
  ImGui::GetIO().IniFilename = nullptr;
  // Our callbacks go in first, because ImGui passes events on to those that were there before its own.
  listen();
  ImGui_ImplGlfw_InitForOpenGL(handle_.get(), true);
  ImGui_ImplOpenGL3_Init("#version 330 core");
}

void Window::listen() {
  GLFWwindow* window = handle_.get();
  glfwSetWindowUserPointer(window, this);
  glfwSetKeyCallback(window, [](GLFWwindow* w, int key, int scancode, int action, int modifiers) {
    if (action == GLFW_PRESS && key >= 0) owner(w).pressed_.push_back(key);
    if (std::string name = name_of(key, scancode, modifiers); action != GLFW_RELEASE && !name.empty())
      owner(w).inputs_.push_back({Input::kKey, std::move(name)});
  });
  glfwSetCharCallback(window, [](GLFWwindow* w, unsigned code) {
    if (code < 128)
      owner(w).inputs_.push_back(
          {Input::kKey,
           code == ' ' ? "Space" : std::string(1, static_cast<char>(std::toupper(static_cast<int>(code))))});
  });
  glfwSetCursorPosCallback(window, [](GLFWwindow* w, double x, double y) {
    owner(w).cursor_ = {x, y};
    owner(w).add_pointer(Input::kMotion, false);
  });
  glfwSetMouseButtonCallback(window, [](GLFWwindow* w, int button, int action, int /*modifiers*/) {
    owner(w).add_pointer(action == GLFW_PRESS ? Input::kPress : Input::kRelease, button == GLFW_MOUSE_BUTTON_LEFT);
  });
  glfwSetDropCallback(window, [](GLFWwindow* w, int count, const char** files) {
    if (count > 0) owner(w).inputs_.push_back({Input::kDrop, files[0]});
  });
  glfwSetWindowCloseCallback(window, [](GLFWwindow* w) { owner(w).inputs_.push_back({Input::kClose}); });
  glfwGetCursorPos(window, &cursor_[0], &cursor_[1]);
}

void Window::add_pointer(Input::Kind kind, bool primary) {
  glm::ivec2 size{0};
  glfwGetWindowSize(handle_.get(), &size[0], &size[1]);
  const glm::dvec2 pixel =
      glm::dvec2(cursor_.x, size.y - cursor_.y) * glm::dvec2(pixels()) / glm::dvec2(glm::max(size, 1));
  const bool shift = glfwGetKey(handle_.get(), GLFW_KEY_LEFT_SHIFT) == GLFW_PRESS ||
                     glfwGetKey(handle_.get(), GLFW_KEY_RIGHT_SHIFT) == GLFW_PRESS;
  if (kind == Input::kMotion && !inputs_.empty() && inputs_.back().kind == kind) inputs_.pop_back();
  inputs_.push_back({kind, "", pixel, primary, shift});
}

/// On X11 the window's coordinates are pixels, and the panels must grow by the monitor's scale. On Wayland the
/// coordinates have grown by it already.
void Window::follow_monitor() {
  float scale = 1;
  glfwGetWindowContentScale(handle_.get(), &scale, nullptr);
  scale = static_cast<float>(fixed_scale_.value_or(std::max(scale, 1.F)));
  int width = 0;
  glfwGetWindowSize(handle_.get(), &width, nullptr);
  // Wayland's scales are multiples of 1/120. The rounding keeps a change of size from loading the font again.
  const float ratio = static_cast<float>(pixels()[0]) / static_cast<float>(std::max(width, 1));
  const float density = std::max(std::round(120 * ratio) / 120, 1.F);
  if (scale == scale_ && density == density_) return;
  scale_ = scale;
  density_ = density;
  apply_style(scale, density);
}

void Window::set_title(const std::string& title) {
  if (std::exchange(title_, title) != title) glfwSetWindowTitle(handle_.get(), title.c_str());
}

Window::~Window() {
  ImGui_ImplOpenGL3_Shutdown();
  ImGui_ImplGlfw_Shutdown();
  ImGui::DestroyContext();
}

glm::ivec2 Window::pixels() const {
  glm::ivec2 size{0};
  glfwGetFramebufferSize(handle_.get(), &size[0], &size[1]);
  return size;
}

void Window::poll_events() {
  [[maybe_unused]] const std::vector<int> earlier = std::exchange(pressed_, {});
  glfwPollEvents();
  // A minimised window is not held to the display's pace, and would spin.
  if (glfwGetWindowAttrib(handle_.get(), GLFW_ICONIFIED) == GLFW_TRUE) glfwWaitEventsTimeout(1.0 / 60);
#if CROWDSIM_IMGUI_SAMPLES_KEYS
  // A key that is up again already counts as down for this one frame.
  for (const int key : earlier) ImGui::GetIO().KeysDown[key] = glfwGetKey(handle_.get(), key) == GLFW_PRESS;
  for (const int key : pressed_) ImGui::GetIO().KeysDown[key] = true;
#endif
}

std::vector<Input> Window::begin_frame() {
  poll_events();
  follow_monitor();
  ImGui_ImplOpenGL3_NewFrame();
  ImGui_ImplGlfw_NewFrame();
  ImGui::NewFrame();
  return std::exchange(inputs_, {});
}

void Window::present() const {
  glfwSwapBuffers(handle_.get());
  glFinish();  // Otherwise the wait for the display would count as the next frame's work.
}

void draw_interface() {
  ImGui::Render();
  ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

}  // namespace crowdsim::engine
