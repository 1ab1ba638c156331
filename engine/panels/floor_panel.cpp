#include <imgui.h>

#include "engine/panels/panels.h"

namespace crowdsim::engine {

void floor_panel(const Plan& plan, View& view) {
  constexpr const char* kAll = "all, side by side";
  if (!ImGui::BeginCombo("floor", view.floor ? plan.levels()[*view.floor].name.c_str() : kAll,
                         ImGuiComboFlags_HeightLarge))
    return;
  if (ImGui::Selectable(kAll, !view.floor)) view.floor.reset();
  for (uint32_t floor = plan.floors(); floor-- > 0;) {
    ImGui::PushID(static_cast<int>(floor));
    if (ImGui::Selectable("##floor", view.floor == floor)) view.floor = floor;
    ImGui::SameLine();
    ImGui::TextUnformatted(plan.levels()[floor].name.c_str());
    ImGui::PopID();
  }
  ImGui::EndCombo();
}

void floor_labels(const Plan& plan, const render::FloorLayout& layout, const render::Camera& camera) {
  const ImGuiIO& io = ImGui::GetIO();
  for (size_t floor = 0; floor < layout.corners().size(); ++floor) {
    const glm::vec2 pixel = camera.pixel_of(layout.corners()[floor]);
    const ImVec2 at{pixel.x / io.DisplayFramebufferScale.x,
                    io.DisplaySize.y - pixel.y / io.DisplayFramebufferScale.y - ImGui::GetTextLineHeight()};
    ImGui::GetBackgroundDrawList()->AddText(at, IM_COL32_WHITE, plan.levels()[floor].name.c_str());
  }
}

}  // namespace crowdsim::engine
