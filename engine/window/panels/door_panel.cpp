#include "engine/window/panels/panels.h"

namespace crowdsim::engine {

void door_panel(Playback& playback) {
  const std::vector<std::string>& names = playback.world().doors.names;
  const ShutDoors& shut = playback.status().shut;
  for (size_t door = 0; door < names.size(); ++door) {
    ImGui::PushID(static_cast<int>(door));
    bool open = !shut[door];
    if (ImGui::Checkbox("##open", &open)) playback.set_door(names[door], open);
    ImGui::SameLine();
    ImGui::Text("%s: %s", names[door].c_str(), open ? "open" : "blocked");
    ImGui::PopID();
  }
}

}  // namespace crowdsim::engine
