#include "engine/window/panels/panels.h"
#include "render/palette.h"
#include "sim/core/text.h"

namespace crowdsim::engine {

void behaviour_panel(Playback& playback) {
  const World& world = playback.world();
  const std::vector<glm::vec4> colours = render::state_colours(world);
  const Statistics& now = playback.status().now;
  for (size_t i = 0; i < now.states.size(); ++i)
    swatch(colours[i], world.machine.states().names()[i], with_commas(now.states[i]));

  const std::vector<std::string>& events = world.machine.event_names();
  for (size_t i = 0; i < events.size(); ++i) {
    ImGui::PushID(static_cast<int>(i));
    bool on = (playback.status().events >> i & 1) != 0;
    if (ImGui::Checkbox("##on", &on)) playback.set_event(events[i], on);
    ImGui::SameLine();
    ImGui::Text("event: %s", events[i].c_str());
    ImGui::PopID();
  }
}

}  // namespace crowdsim::engine
