#include "engine/window/panels/panels.h"

namespace crowdsim::engine {

void model_panel(Session& session) {
  Playback& playback = session.playback();
  const Model& model = playback.status().model;
  const ModelInfo& info = find_model(model.name);
  ImGui::AlignTextToFramePadding();
  ImGui::TextUnformatted(info.name.c_str());
  ImGui::SameLine();
  const bool to_defaults = ImGui::Button("Defaults");
  for (const ParameterInfo& parameter : info.parameters) {
    const auto set = model.parameters.find(parameter.name);
    if (to_defaults && set != model.parameters.end()) playback.set_parameter(parameter.name, parameter.initial);
    double value = set == model.parameters.end() ? parameter.initial : set->second;
    if (ImGui::SliderScalar(parameter.name.c_str(), ImGuiDataType_Double, &value, &parameter.min, &parameter.max,
                            ("%.3f " + parameter.unit).c_str(), ImGuiSliderFlags_AlwaysClamp)) {
      playback.set_parameter(parameter.name, value);
    }
    if (ImGui::IsItemDeactivatedAfterEdit()) session.keep_parameters();
    tooltip(parameter.meaning + (parameter.unit.empty() ? "" : " (" + parameter.unit + ")"));
  }
  if (to_defaults) session.keep_parameters();
}

}  // namespace crowdsim::engine
