#include <fmt/format.h>
#include <imgui.h>

#include "engine/input.h"
#include "engine/panels/panels.h"

namespace crowdsim::engine {
namespace {

/// A bar of 1, 2 or 5 times a power of ten metres.
void scale_bar(const render::Camera& camera) {
  const ImGuiIO& io = ImGui::GetIO();
  const double per_metre = camera.pixels_per_metre() / io.DisplayFramebufferScale.x;
  const double longest = 12 * ImGui::GetFontSize() / per_metre;
  const double decade = std::pow(10, std::floor(std::log10(longest)));
  double metres = decade;
  for (const double multiple : {2, 5}) {
    if (multiple * decade <= longest) metres = multiple * decade;
  }
  const ImVec2 right{io.DisplaySize.x - 16, io.DisplaySize.y - 12};
  const ImVec2 left{right.x - static_cast<float>(metres * per_metre), right.y};
  ImDrawList* list = ImGui::GetBackgroundDrawList();
  const float top = left.y - ImGui::GetFrameHeight();
  list->AddRectFilled({left.x - 6, top - 2}, {right.x + 6, right.y + 6}, ImGui::GetColorU32(ImGuiCol_WindowBg), 3);
  list->AddLine(left, right, IM_COL32_WHITE, 2);
  list->AddText({left.x, top}, IM_COL32_WHITE, fmt::format("{:g} m", metres).c_str());
}

}  // namespace

float overlay_width() { return 26 * ImGui::GetFontSize(); }

void overlay(Playback& playback, View& view, const Profiler& profiler, const render::PeopleBuffer& people) {
  scale_bar(view.camera);
  ImGui::SetNextWindowPos({0, 0});
  ImGui::SetNextWindowSize({overlay_width(), ImGui::GetIO().DisplaySize.y});
  ImGui::Begin("overlay", nullptr, ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove);
  ImGui::PushTextWrapPos();
  ImGui::PushItemWidth(-9 * ImGui::GetFontSize());
  if (ImGui::CollapsingHeader("Crowd", ImGuiTreeNodeFlags_DefaultOpen)) crowd_panel(playback, view);
  if (!playback.simulation().state_names().empty() && ImGui::CollapsingHeader("States", ImGuiTreeNodeFlags_DefaultOpen))
    behaviour_panel(playback);
  if (!playback.simulation().world().doors.names.empty() &&
      ImGui::CollapsingHeader("Doors", ImGuiTreeNodeFlags_DefaultOpen))
    door_panel(playback);
  if (ImGui::CollapsingHeader("Frame", ImGuiTreeNodeFlags_DefaultOpen)) frame_panel(playback, profiler, people);
  if (ImGui::CollapsingHeader("Model", ImGuiTreeNodeFlags_DefaultOpen)) model_panel(playback);
  ImGui::Separator();
  ImGui::TextDisabled("%s", kInputHelp);
  ImGui::PopItemWidth();
  ImGui::PopTextWrapPos();
  ImGui::End();
}

}  // namespace crowdsim::engine
