#include <imgui.h>

#include "engine/panels/panels.h"
#include "sim/core/text.h"
#include "sim/step/scenery.h"

namespace crowdsim::engine {

void behaviour_panel(Playback& playback) {
  const Simulation& simulation = playback.simulation();
  const std::vector<glm::vec4> colours = render::state_colours(simulation.world());
  const Statistics& now = playback.statistics();
  for (size_t i = 0; i < now.states.size(); ++i)
    ImGui::TextColored(to_imgui(colours[i]), "%11s  %s", with_commas(now.states[i]).c_str(),
                       simulation.state_names()[i].c_str());

  const std::vector<std::string>& events = simulation.world().script.event_names();
  for (size_t i = 0; i < events.size(); ++i) {
    ImGui::PushID(static_cast<int>(i));
    bool on = (simulation.backend().scenery().director().view().events >> i & 1) != 0;
    if (ImGui::Checkbox("##on", &on)) playback.set_event(events[i], on);
    ImGui::SameLine();
    ImGui::Text("event: %s", events[i].c_str());
    ImGui::PopID();
  }
}

}  // namespace crowdsim::engine
