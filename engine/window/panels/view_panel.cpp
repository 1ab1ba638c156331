// This panel controls the camera, the colours and the layers, and shows their legends.
#include <fmt/format.h>

#include "crowdsim/simulation.h"
#include "engine/window/panels/panels.h"
#include "render/palette.h"

namespace crowdsim::engine {
namespace {

using render::ColourBy;
using render::Layer;

/// Draws a colour bar with a label at each end, and returns its top left corner.
ImVec2 legend(const std::function<glm::vec4(float)>& colour_at, const std::string& low, const std::string& high) {
  constexpr int kBands = 100;
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const float width = ImGui::GetContentRegionAvail().x;
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const auto x_of = [&](int band) { return std::round(corner.x + width * static_cast<float>(band) / kBands); };
  for (int i = 0; i < kBands; ++i)
    list.AddRectFilled({x_of(i), corner.y}, {x_of(i + 1), corner.y + em(1)},
                       packed(colour_at((static_cast<float>(i) + 0.5F) / kBands)));
  const ImU32 grey = ImGui::GetColorU32(ImGuiCol_TextDisabled);
  list.AddText({corner.x, corner.y + em(1)}, grey, low.c_str());
  list.AddText({corner.x + width - ImGui::CalcTextSize(high.c_str()).x, corner.y + em(1)}, grey, high.c_str());
  ImGui::Dummy({width, em(2)});
  return corner;
}

/// Draws the heat map's legend on a square-root scale, which widens the narrow levels of service at low densities.
void density_legend() {
  const float width = ImGui::GetContentRegionAvail().x;
  const auto density_at = [](float fraction) { return fraction * fraction * render::kTopOfDensityScale; };
  const ImVec2 corner = legend(
      [](float fraction) { return render::layer_colour(Layer::kDensity, fraction * fraction); }, "0", "5 per m²");
  tooltip("People per m², with Fruin's levels of service for walkways");
  char level = 0;
  for (int i = 1; i < 400; ++i) {
    const float fraction = static_cast<float>(i) / 400;
    if (std::exchange(level, level_of_service(density_at(fraction))) == level_of_service(density_at(fraction)))
      continue;
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddText({corner.x + width * fraction + 2, corner.y}, level == 'F' ? IM_COL32_BLACK : IM_COL32_WHITE,
                 std::string(1, level).c_str());
    if (level == 'B' || level == 'E' || level == 'F')
      list.AddText({corner.x + width * fraction - em(0.5F), corner.y + em(1)},
                   ImGui::GetColorU32(ImGuiCol_TextDisabled), fmt::format("{:.1f}", density_at(fraction)).c_str());
  }
}

void layer_legend(AppState& app) {
  render::Style& style = app.view.style;
  const auto colour_at = [&](float fraction) { return render::layer_colour(style.layer, fraction); };
  if (style.layer == Layer::kDensity) density_legend();
  if (style.layer == Layer::kTrails) legend(colour_at, fmt::format("{:g} s ago", 3 * render::kTrailSeconds), "now");
  if (style.layer == Layer::kSight) swatch(colour_at(1), "in sight of the point", "");
  if (style.layer == Layer::kPressure) {
    legend(colour_at, "0", fmt::format("{:g} N/m", render::kTopOfPressureScale));
    tooltip("The contact force for each metre of front. Red is dangerous. The classic model has none");
  }
  if (style.layer != Layer::kTravelTime) return;
  const std::vector<FlowField>& fields = app.world().navigation.fields();
  if (fields.empty()) return ImGui::TextDisabled("Nobody here follows a route.");
  const FlowField* shown =
      style.goal < app.world().goals.keys().size() ? app.world().navigation.field_of(style.goal) : nullptr;
  int index = shown == nullptr ? 0 : static_cast<int>(shown - fields.data());
  combo_box("to", index, static_cast<int>(fields.size()),
            [&](int i) { return goal_name(app.world(), fields[i].goal); });
  style.goal = fields[index].goal;
  legend(colour_at, "0", fmt::format("{:g} s", app.renderer.top_of_layer()));
  tooltip("At 1.34 m/s, with the doors and hazards as they are, and no jams");
}

void camera_controls(AppState& app) {
  View& view = app.view;
  if (ImGui::RadioButton("Plan", !view.camera.in_3d)) view.camera.in_3d = false;
  ImGui::SameLine();
  if (ImGui::RadioButton("3D", view.camera.in_3d)) view.camera.in_3d = true;
  ImGui::SameLine();
  if (ImGui::Button("Street")) app.go_to_street();
  ImGui::SameLine();
  if (ImGui::Button("Fit")) view.fit(app.renderer);
  const Plan& plan = app.world().plan;
  int floor = static_cast<int>(view.style.floor.value_or(kNone) + 1);
  if (plan.floors() > 1 && combo_box("floor", floor, static_cast<int>(plan.floors()) + 1,
                                     [&](int i) { return i == 0 ? "all" : plan.levels()[i - 1].name; }))
    view.style.floor = floor == 0 ? std::nullopt : std::optional<uint32_t>(floor - 1);
  if (!view.camera.in_3d) return;
  ImGui::SliderFloat("walls", &view.style.wall_height, 0, 3, "%.1f x", ImGuiSliderFlags_AlwaysClamp);
  tooltip("A factor on their height, which is only drawn");
  auto spread = static_cast<float>(app.layout().spread());
  if (plan.floors() == 1 || view.style.floor) return;
  if (ImGui::SliderFloat("spread", &spread, 1, 20, "%.1f x", ImGuiSliderFlags_AlwaysClamp)) view.style.spread = spread;
  tooltip("A factor on the distance between floors");
}

}  // namespace

void view_panel(AppState& app) {
  render::Style& style = app.view.style;
  const World& world = app.world();
  camera_controls(app);
  auto colour = static_cast<int>(style.colour);
  combo_box("colour", colour, 4,
            [&](int i) { return std::array{"speed", "goal", world.machine.active() ? "state" : "", "clothes"}.at(i); });
  style.colour = static_cast<ColourBy>(colour);
  if (style.colour == ColourBy::kSpeed)
    legend([](float fraction) { return render::speed_colour(fraction * render::kTopOfSpeedScale); }, "0",
           fmt::format("{} m/s", render::kTopOfSpeedScale));
  auto layer = static_cast<int>(style.layer);
  combo_box("layer", layer, 6,
            [](int i) { return std::array{"none", "density", "trails", "travel time", "sight", "pressure"}.at(i); });
  style.layer = static_cast<Layer>(layer);
  layer_legend(app);
  ImGui::Checkbox("People", &style.people);
  ImGui::SameLine();
  ImGui::Checkbox("Jams", &app.analysis.detects_jams);
  tooltip("Marks where people who want to walk make less than 0.4 m/s. In a stall they have not moved for 10 s.");
  if (world.hazards.empty()) return;
  ImGui::SameLine();
  ImGui::Checkbox("Hazards", &style.hazards);
  for (size_t i = 0; style.hazards && i < world.hazards.size(); ++i)
    swatch(render::hazard_colour(i), world.hazards[i].hazard.name.value, "");
}

}  // namespace crowdsim::engine
