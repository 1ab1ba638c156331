// These calls differ between the releases of Dear ImGui, from 1.86 on. The fonts, which do too, are in style.cpp.
#pragma once
#include <imgui.h>

#include <bit>
#include <cstdint>

/// Before 1.87, ImGui has no queue of input events, and only samples the keys once a frame.
#define CROWDSIM_IMGUI_SAMPLES_KEYS (IMGUI_VERSION_NUM < 18700)
/// From 1.92 on, ImGui rasterises glyphs when it needs them, at any size and pixel density.
#define CROWDSIM_IMGUI_SCALES_FONTS (IMGUI_VERSION_NUM >= 19200)

namespace crowdsim::engine {

#if IMGUI_VERSION_NUM < 19100
inline constexpr ImGuiSelectableFlags kKeepsPopupOpen = ImGuiSelectableFlags_DontClosePopups;
#else
inline constexpr ImGuiSelectableFlags kKeepsPopupOpen = ImGuiSelectableFlags_NoAutoClosePopups;
#endif

inline bool enter_pressed() {
#if CROWDSIM_IMGUI_SAMPLES_KEYS
  return ImGui::IsKeyPressed(ImGui::GetKeyIndex(ImGuiKey_Enter));
#else
  return ImGui::IsKeyPressed(ImGuiKey_Enter);
#endif
}

/// Draws a button that shows the part of an OpenGL texture between two corners.
inline bool image_button(unsigned texture, ImVec2 size, ImVec2 from, ImVec2 to) {
  // NOLINTNEXTLINE(readability-qualified-auto): Later releases use an integer, not a pointer.
  const auto id = std::bit_cast<ImTextureID>(uintptr_t{texture});
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, ImVec2(2, 2));
#if IMGUI_VERSION_NUM < 18900
  const bool pressed = ImGui::ImageButton(id, size, from, to);
#else
  const bool pressed = ImGui::ImageButton("image", id, size, from, to);
#endif
  ImGui::PopStyleVar();
  return pressed;
}

}  // namespace crowdsim::engine
