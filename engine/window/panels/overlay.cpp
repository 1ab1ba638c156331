#include "engine/window/panels/panels.h"

namespace crowdsim::engine {
namespace {

bool section(const char* title, bool open = true) {
  return ImGui::CollapsingHeader(title, open ? ImGuiTreeNodeFlags_DefaultOpen : 0);
}

void sidebar(Studio& studio) {
  const float top = ImGui::GetFrameHeight();
  ImGui::SetNextWindowPos({0, top});
  ImGui::SetNextWindowSize({sidebar_width(), ImGui::GetIO().DisplaySize.y - top});
  ImGui::Begin("sidebar", nullptr, kFixed);
  ImGui::PushTextWrapPos();
  ImGui::PushItemWidth(-em(6));
  if (section("Crowd")) crowd_panel(studio);
  if (const std::optional<TableRef> ref = studio.editor.selected; ref && section("Selection")) item_panel(studio, *ref);
  if (const std::optional<Sprite> person = studio.insight.person(); person && section("Person"))
    person_panel(studio, *person);
  if (section("View")) view_panel(studio);
  if (studio.world().script.active() && section("States")) behaviour_panel(studio.playback());
  if (!studio.world().doors.names.empty() && section("Doors")) door_panel(studio.playback());
  studio.plots_shown = section("Plots");
  if (studio.plots_shown) plot_panel(studio);
  // During a load, these would change the world that is about to be replaced.
  ImGui::BeginDisabled(studio.session.loading() != nullptr && !studio.search);
  if (section("Frame")) frame_panel(studio);
  if (!studio.playback().is_replay() && section("Model", false)) model_panel(studio.session);
  ImGui::EndDisabled();
  ImGui::PopItemWidth();
  ImGui::PopTextWrapPos();
  ImGui::End();
}

/// In the middle of the scene, so many lines from the bottom.
void begin_card(const char* name, float above) {
  const ImVec2 display = ImGui::GetIO().DisplaySize;
  ImGui::SetNextWindowPos({(display.x + sidebar_width()) / 2, display.y - em(above)}, ImGuiCond_Always, {0.5F, 1});
  ImGui::Begin(name, nullptr, kFixed | ImGuiWindowFlags_AlwaysAutoResize);
}

void notice_card(Session::Notice& notice) {
  if (notice.text.empty() || (!notice.stays && notice.age.ms() > 6000)) return;
  begin_card("notice", 3);
  ImGui::PushTextWrapPos(std::min(em(36), ImGui::GetIO().DisplaySize.x - sidebar_width() - em(6)));
  coloured_text(notice.is_error ? kWarning : IM_COL32_WHITE, notice.text);
  ImGui::PopTextWrapPos();
  ImGui::SameLine();
  if (ImGui::SmallButton("Close")) notice = {};
  ImGui::End();
}

}  // namespace

float sidebar_width() { return em(19); }

void progress_panel(Loading& loading) {
  if (loading.seconds() < 0.3) return;
  begin_card("progress", 8);
  ImGui::Text("%s... %.0f s", loading.stage(), loading.seconds());
  ImGui::ProgressBar(loading.share(), {em(18), 0}, "");
  ImGui::SameLine();
  if (ImGui::Button("Cancel")) loading.cancel();
  ImGui::End();
}

void overlay(Studio& studio) {
  scene_marks(studio);
  if (studio.editor.tool() != Tool::kLook) edit_marks(studio);
  if (studio.panels_shown) {
    menu_bar(studio);
    sidebar(studio);
    tool_bar(studio);
    timeline_bar(studio);
  }
  if (Loading* loading = studio.session.loading()) progress_panel(*loading);
  notice_card(studio.session.notice);
  dialogs(studio);
}

}  // namespace crowdsim::engine
