// This file draws the menu bar, the tool bar and the timeline.
#include <fmt/format.h>

#include "engine/window/actions.h"
#include "engine/window/panels/panels.h"

namespace crowdsim::engine {
namespace {

void begin_bar(const char* name, bool at_top) {
  const ImVec2 display = ImGui::GetIO().DisplaySize;
  const float height = ImGui::GetFrameHeight() + 2 * ImGui::GetStyle().WindowPadding.y;
  ImGui::SetNextWindowPos({sidebar_width(), at_top ? ImGui::GetFrameHeight() : display.y - height});
  ImGui::SetNextWindowSize({display.x - sidebar_width(), height});
  ImGui::Begin(name, nullptr, kFixed | ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
}

/// Returns a hint about what a newcomer most likely needs next.
std::string hint_for(const AppState& app) {
  if (app.capture.recording()) return "Recording. M stops.";
  if (app.renderer.ground_progress() < 1)
    return fmt::format("Reading the ground image: {:.0f} %", 100 * app.renderer.ground_progress());
  const bool empty = app.session.document() != nullptr && app.world().crowds.empty();
  if (app.editor.tool() == Tool::kLook && empty)
    return app.world().exits() == 0 ? "Choose Exit, and draw one." : "Now choose Crowd, and draw one.";
  if (app.editor.tool() == Tool::kLook && app.view.style.layer == render::Layer::kSight)
    return "Click where to look from.";
  return tools()[static_cast<size_t>(app.editor.tool())].hint;
}

void time_slider(Playback& playback) {
  const Playback::Status& status = playback.status();
  // The scale stays put during a drag.
  float& held_end = *ImGui::GetStateStorage()->GetFloatRef(ImGui::GetID("end"));
  float& held_time = *ImGui::GetStateStorage()->GetFloatRef(ImGui::GetID("time"));
  const float end = held_end > 0 ? held_end : std::max(static_cast<float>(status.latest), 0.1F);
  float time =
      held_end > 0 ? held_time : static_cast<float>(playback.busy() ? playback.time_reached() : status.now.time());
  ImGui::SetNextItemWidth(-1);
  if (ImGui::SliderFloat("##time", &time, static_cast<float>(status.earliest), end, "%.1f s",
                         ImGuiSliderFlags_NoRoundToFormat)) {
    playback.paused = true;
    playback.seek(std::min<double>(time, 1e7));
  }
  held_end = ImGui::IsItemActive() ? end : 0;
  held_time = time;
  tooltip("Simulated seconds. Drag to go back; Ctrl-click to type a time. It reaches back to the last edit.");
}

}  // namespace

void menu_bar(AppState& app) {
  if (!ImGui::BeginMainMenuBar()) return;
  for (const char* menu : {"File", "Edit", "View", "Run", "Share", "Help"}) {
    if (!ImGui::BeginMenu(menu)) continue;
    for (const MenuAction& action : menu_actions()) {
      if (action.menu == menu && ImGui::MenuItem(action.label, action.key, false, action.is_enabled(app)))
        action.run(app);
    }
    ImGui::EndMenu();
  }
  ImGui::SetCursorPosX(sidebar_width() + ImGui::GetStyle().WindowPadding.x);
  coloured_text(kAccent, hint_for(app));
  ImGui::EndMainMenuBar();
}

void tool_bar(AppState& app) {
  begin_bar("tools", true);
  for (const ToolInfo& tool : tools()) {
    ImGui::PushStyleColor(ImGuiCol_Button,
                          ImGui::GetColorU32(tool.tool == app.editor.tool() ? ImGuiCol_ButtonActive : ImGuiCol_Button));
    if (ImGui::Button(tool.label)) app.choose(tool.tool);
    ImGui::PopStyleColor();
    tooltip(fmt::format("{} Key: {}", tool.hint, tool.key));
    ImGui::SameLine();
  }
  if (app.editor.paints()) {
    ImGui::SetNextItemWidth(em(6));
    ImGui::SliderFloat("##size", &app.editor.brush_size, 1, 15,
                       fmt::format("{:.1f} m", app.editor.brush_radius()).c_str(),
                       ImGuiSliderFlags_NoInput | ImGuiSliderFlags_NoRoundToFormat);
    tooltip("The brush's radius");
  } else if (ImGui::Button("Scenes...")) {
    app.dialog = AppState::Dialog::kGallery;
  }
  ImGui::End();
}

void timeline_bar(AppState& app) {
  Playback& playback = app.playback();
  begin_bar("timeline", false);
  if (ImGui::Button(playback.paused ? "Play###pause" : "Pause###pause", {em(3.2F), 0}))
    playback.paused = !playback.paused;
  ImGui::SameLine();
  if (ImGui::Button("Step")) playback.step_once();
  tooltip("1/60 s");
  ImGui::SameLine();
  if (ImGui::Button("Restart")) app.session.restart();
  ImGui::SameLine();
  auto speed = static_cast<float>(playback.speed);
  ImGui::SetNextItemWidth(em(6));
  if (ImGui::SliderFloat("##speed", &speed, 0.1F, 100, "%.1f x",
                         ImGuiSliderFlags_Logarithmic | ImGuiSliderFlags_AlwaysClamp))
    playback.speed = speed;
  tooltip("Simulated seconds per second");
  ImGui::SameLine();
  time_slider(playback);
  ImGui::End();
}

}  // namespace crowdsim::engine
