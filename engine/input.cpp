#include "engine/input.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <imgui.h>

namespace crowdsim::engine {
namespace {

void handle_mouse(const ImGuiIO& io, render::Camera& camera) {
  const glm::dvec2 to_pixels{io.DisplayFramebufferScale.x, -io.DisplayFramebufferScale.y};
  for (const ImGuiMouseButton button : {ImGuiMouseButton_Left, ImGuiMouseButton_Middle, ImGuiMouseButton_Right}) {
    if (!ImGui::IsMouseDown(button) || ImGui::IsMouseClicked(button)) continue;
    camera.pan(glm::dvec2(io.MouseDelta.x, io.MouseDelta.y) * to_pixels);
    break;
  }
  if (io.MouseWheel != 0 && ImGui::IsMousePosValid()) {
    camera.zoom(std::pow(1.25, io.MouseWheel), glm::dvec2(io.MousePos.x, io.MousePos.y - io.DisplaySize.y) * to_pixels);
  }
}

/// Typed characters follow the keyboard's layout, and are not lost between two slow frames as key states are.
void handle_character(ImWchar character, Playback& playback, View& view) {
  using render::ColourBy;
  const World& world = playback.simulation().world();
  switch (character < 128 ? std::tolower(character) : 0) {
    case ' ':
      playback.paused = !playback.paused;
      break;
    case 'n':
      playback.step_once();
      break;
    case 'r':
      playback.reset();
      break;
    case 'f':
      view.wants_fit = true;
      break;
    case 'h':
      view.overlay_shown = !view.overlay_shown;
      break;
    case 'c':
      view.colour = static_cast<ColourBy>((static_cast<int>(view.colour) + 1) % (world.script.active() ? 3 : 2));
      break;
    case '[':
    case ']':
      // Through the floors, and the view of them all.
      if (const uint32_t floors = world.plan.floors(); floors > 1) {
        const uint32_t next = (view.floor.value_or(floors) + (character == ']' ? 1 : floors)) % (floors + 1);
        view.floor = next == floors ? std::nullopt : std::optional(next);
      }
      break;
    case 'q':
      glfwSetWindowShouldClose(glfwGetCurrentContext(), GLFW_TRUE);
      break;
    default:
      break;
  }
}

}  // namespace

void handle_input(Playback& playback, View& view) {
  const ImGuiIO& io = ImGui::GetIO();
  if (!io.WantCaptureMouse) handle_mouse(io, view.camera);
  if (io.WantTextInput) return;
  for (const ImWchar character : io.InputQueueCharacters) handle_character(character, playback, view);
}

}  // namespace crowdsim::engine
