#include <imgui.h>

#include "engine/panels/panels.h"
#include "sim/core/text.h"

namespace crowdsim::engine {
namespace {

/// The number is applied on release, because placing millions of people takes longer than a frame.
void population_slider(Playback& playback) {
  ImGuiStorage& storage = *ImGui::GetStateStorage();
  int& held = *storage.GetIntRef(ImGui::GetID("held"), -1);
  int count = held >= 0 ? held : static_cast<int>(playback.statistics().remaining);
  ImGui::BeginDisabled(playback.loading());
  ImGui::SliderInt("people", &count, 1, static_cast<int>(playback.most_people()), "%d",
                   ImGuiSliderFlags_Logarithmic | ImGuiSliderFlags_AlwaysClamp);
  held = ImGui::IsItemActive() ? count : -1;
  if (ImGui::IsItemDeactivatedAfterEdit()) playback.set_population(static_cast<uint64_t>(count));
  ImGui::EndDisabled();
}

void time_controls(Playback& playback) {
  const ImVec2 size{5 * ImGui::GetFontSize(), 0};
  if (ImGui::Button(playback.paused ? "Play###pause" : "Pause###pause", size)) playback.paused = !playback.paused;
  ImGui::SameLine();
  if (ImGui::Button("Step", size)) playback.step_once();
  ImGui::SameLine();
  if (ImGui::Button("Reset", size)) playback.reset();
  auto speed = static_cast<float>(playback.speed);
  if (ImGui::SliderFloat("speed", &speed, 0.1F, 100, "%.1f x",
                         ImGuiSliderFlags_Logarithmic | ImGuiSliderFlags_AlwaysClamp)) {
    playback.speed = speed;
  }
}

void speed_legend() {
  constexpr int kBands = 32;
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImVec2 size{ImGui::CalcItemWidth(), ImGui::GetTextLineHeight()};
  for (int i = 0; i < kBands; ++i) {
    const float along = static_cast<float>(i) / kBands;
    ImGui::GetWindowDrawList()->AddRectFilled(
        {corner.x + size.x * along, corner.y}, {corner.x + size.x, corner.y + size.y},
        ImGui::GetColorU32(to_imgui(render::speed_colour(along * render::kTopOfSpeedScale))));
  }
  ImGui::Dummy(size);
  ImGui::SameLine();
  ImGui::Text("0 to %.1f m/s", render::kTopOfSpeedScale);
}

void exit_list(const Playback& playback) {
  constexpr size_t kMostListed = 8;
  const std::vector<std::string>& names = playback.simulation().world().goals.exit_names();
  for (size_t i = 0; i < std::min(names.size(), kMostListed); ++i) {
    ImGui::TextColored(to_imgui(render::exit_colour(i)), "%11s  %s",
                       with_commas(playback.statistics().exits[i]).c_str(), names[i].c_str());
  }
  if (names.size() > kMostListed) ImGui::TextDisabled("and %zu more exits", names.size() - kMostListed);
}

}  // namespace

void crowd_panel(Playback& playback, View& view) {
  population_slider(playback);
  time_controls(playback);
  for (const auto& [label, colour] : {std::pair{"by speed", render::ColourBy::kSpeed},
                                      {"by goal", render::ColourBy::kGoal},
                                      {"by state", render::ColourBy::kState}}) {
    if (colour == render::ColourBy::kState && playback.simulation().state_names().empty()) continue;
    if (ImGui::RadioButton(label, view.colour == colour)) view.colour = colour;
    ImGui::SameLine();
  }
  if (ImGui::Button("Fit")) view.wants_fit = true;
  if (view.colour == render::ColourBy::kSpeed) speed_legend();
  if (const Plan& plan = playback.simulation().world().plan; plan.floors() > 1) floor_panel(plan, view);

  const Statistics& now = playback.statistics();
  ImGui::Text("%.2f s%s, mean speed %.2f m/s", now.time(), now.finished() ? " to clear" : "", now.mean_speed);
  ImGui::Text("%s of %s arrived", with_commas(now.arrived).c_str(), with_commas(now.spawned).c_str());
  if (now.no_route > 0) ImGui::Text("%s waiting with no route", with_commas(now.no_route).c_str());
  exit_list(playback);
  const std::string notice = playback.loading() ? "Building a larger plan..." : playback.notice();
  if (!notice.empty()) ImGui::TextColored({1, 0.8F, 0.3F, 1}, "%s", notice.c_str());
}

}  // namespace crowdsim::engine
