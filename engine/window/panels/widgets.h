// This header declares the small widgets that several panels use.
#pragma once
#include <imgui.h>

#include <algorithm>
#include <functional>
#include <string>
#include <vector>

#include "engine/window/imgui_versions.h"
#include "render/camera.h"

namespace crowdsim::engine {

inline constexpr ImU32 kAccent = IM_COL32(86, 180, 233, 255);
inline constexpr ImU32 kWarning = IM_COL32(255, 176, 60, 255);
inline constexpr ImU32 kBehindGraph = IM_COL32(255, 255, 255, 14);
inline constexpr ImU32 kBehindLabel = IM_COL32(14, 16, 22, 210);
inline constexpr ImGuiWindowFlags kFixed = ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize |
                                           ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoFocusOnAppearing |
                                           ImGuiWindowFlags_NoSavedSettings;

/// Converts a multiple of the font's size to the window's coordinates.
inline float em(float count) { return count * ImGui::GetFontSize(); }
/// Converts a length in the window's coordinates to pixels of the framebuffer.
inline float in_pixels(float length) { return length * ImGui::GetIO().DisplayFramebufferScale.x; }
inline ImU32 packed(glm::vec4 colour) {
  return ImGui::ColorConvertFloat4ToU32({colour[0], colour[1], colour[2], colour[3]});
}

void coloured_text(ImU32 colour, const std::string& text);
/// Gives the last widget a tooltip.
void tooltip(const std::string& text);
/// Draws a row with a patch of colour, a label and, on the right, a figure. The label may be a user's text.
void swatch(glm::vec4 colour, const std::string& label, const std::string& figure);
/// Draws a combo box, and returns whether `chosen` changed. Labels may be users' text, and an empty one is left out.
bool combo_box(const char* label, int& chosen, int count, const std::function<std::string(int)>& label_of);
/// Draws a text field, and returns true when the user presses Enter in it.
bool text_field(const char* label, std::string& text, const char* hint = "", ImGuiInputTextFlags flags = 0);

/// Draws lines and labels over the scene and under the panels. It takes positions in scene coordinates.
class ScenePainter {
 public:
  explicit ScenePainter(const render::Camera& camera) : camera_(camera) {}

  void line(glm::dvec3 from, glm::dvec3 to, ImU32 colour, float width = 2) const;
  /// Draws a horizontal circle, whose radius is in metres.
  void ring(glm::dvec3 centre, double radius, ImU32 colour) const;
  void dot(glm::dvec3 position, ImU32 colour) const;
  /// Draws the text just above the position.
  void label(glm::dvec3 position, const std::string& text, ImU32 colour) const;

 private:
  [[nodiscard]] std::optional<ImVec2> on_screen(glm::dvec3 position) const;

  const render::Camera& camera_;
  ImDrawList& list_ = *ImGui::GetBackgroundDrawList();
};

}  // namespace crowdsim::engine
