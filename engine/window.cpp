#include "engine/window.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <backends/imgui_impl_glfw.h>
#include <backends/imgui_impl_opengl3.h>
#include <imgui.h>

#include "render/gl.h"
#include "sim/error.h"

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

GLFWwindow* open(const std::string& title, glm::ivec2 size) {
  if (glfwInit() == GLFW_FALSE) fail();
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  glfwWindowHint(GLFW_STENCIL_BITS, 8);
  if (GLFWmonitor* monitor = glfwGetPrimaryMonitor()) {
    glm::ivec2 room{0};
    glfwGetMonitorWorkarea(monitor, nullptr, nullptr, &room[0], &room[1]);
    if (room[0] > 0 && room[1] > 0) size = glm::min(size, room);
  }
  GLFWwindow* window = glfwCreateWindow(size[0], size[1], title.c_str(), nullptr, nullptr);
  if (window == nullptr) fail();
  return window;
}

}  // namespace

Window::Window(const std::string& title, glm::ivec2 size, bool wait_for_display)
    : handle_(open(title, size), [](GLFWwindow* /*window*/) { glfwTerminate(); }) {
  glfwMakeContextCurrent(handle_.get());
  render::load_gl(glfwGetProcAddress);
  glfwSwapInterval(wait_for_display ? 1 : 0);

  ImGui::CreateContext();
  ImGui::GetIO().IniFilename = nullptr;
  ImGuiStyle& style = ImGui::GetStyle();
  style.FrameRounding = style.GrabRounding = 3;
  style.WindowBorderSize = 0;
  float scale = 1;
  glfwGetWindowContentScale(handle_.get(), &scale, nullptr);
  ImFontConfig font;
  font.SizePixels = 13 * std::max(std::round(scale), 1.F);
  ImGui::GetIO().Fonts->AddFontDefault(&font);
  ImGui_ImplGlfw_InitForOpenGL(handle_.get(), true);
  ImGui_ImplOpenGL3_Init("#version 330 core");
}

Window::~Window() {
  ImGui_ImplOpenGL3_Shutdown();
  ImGui_ImplGlfw_Shutdown();
  ImGui::DestroyContext();
}

bool Window::should_close() const { return glfwWindowShouldClose(handle_.get()) == GLFW_TRUE; }

glm::ivec2 Window::pixels() const {
  glm::ivec2 size{0};
  glfwGetFramebufferSize(handle_.get(), &size[0], &size[1]);
  return size;
}

void Window::begin_frame() const {
  glfwPollEvents();
  // A minimised window is not held to the display's pace, and would spin.
  if (glfwGetWindowAttrib(handle_.get(), GLFW_ICONIFIED) == GLFW_TRUE) glfwWaitEventsTimeout(1.0 / 60);
  ImGui_ImplOpenGL3_NewFrame();
  ImGui_ImplGlfw_NewFrame();
  ImGui::NewFrame();
}

void Window::present() const {
  glfwSwapBuffers(handle_.get());
  glFinish();  // or the wait for the display would count as the next frame's work
}

void draw_interface() {
  ImGui::Render();
  ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

}  // namespace crowdsim::engine
