// This file annotates the scene with the floors' names, the jams, the selected person's route and a scale bar.
#include <fmt/format.h>

#include "engine/window/panels/panels.h"
#include "render/palette.h"
#include "sim/core/text.h"

namespace crowdsim::engine {
namespace {

void scale_bar(const render::Camera& camera, float above) {
  const ImGuiIO& io = ImGui::GetIO();
  const auto per_metre = static_cast<float>(camera.pixels_per_metre()) / io.DisplayFramebufferScale.x;
  const float metres = render::round_up(em(4) / per_metre);
  const ImVec2 right{io.DisplaySize.x - em(1), io.DisplaySize.y - above};
  const ImVec2 left{right.x - metres * per_metre, right.y};
  ImDrawList& list = *ImGui::GetBackgroundDrawList();
  list.AddRectFilled({left.x - 6, left.y - em(1.3F)}, {right.x + 6, right.y + 6}, kBehindLabel, 3);
  list.AddLine(left, right, IM_COL32_WHITE, 2);
  list.AddText({left.x, left.y - em(1.2F)}, IM_COL32_WHITE, fmt::format("{:g} m", metres).c_str());
}

void floor_names(const Plan& plan, const render::FloorLayout& layout, const ScenePainter& painter) {
  for (uint32_t floor = 0; floor < plan.floors(); ++floor) {
    const Region& region = plan.levels()[floor].region;
    if (const auto position = layout.scene_position({region.low.x, region.high.y}))
      painter.label(*position, plan.levels()[floor].name, IM_COL32_WHITE);
  }
}

void person_marks(AppState& app, const Sprite& person, const ScenePainter& painter) {
  const std::vector<Point>& route = app.analysis.route();
  const size_t stride = route.size() / 1500 + 1;
  for (size_t i = stride; i < route.size(); i += stride) {
    const auto from = app.layout().scene_position(route[i - stride]);
    const auto to = app.layout().scene_position(route[i]);
    if (from && to && glm::distance(glm::dvec2(*from), glm::dvec2(*to)) < 3.0 * static_cast<double>(stride))
      painter.line(*from, *to, IM_COL32(255, 255, 255, 200));
  }
  if (const auto position = app.layout().scene_position(person.at))
    painter.ring(*position, std::max(0.4, 6 / app.view.camera.pixels_per_metre()), IM_COL32_WHITE);
}

}  // namespace

void scene_marks(AppState& app) {
  const View& view = app.view;
  const ScenePainter painter(view.camera);
  const render::FloorLayout& layout = app.layout();
  if (app.world().plan.floors() > 1 && !view.style.floor) floor_names(app.world().plan, layout, painter);
  for (const JamDetector::Jam& jam : app.analysis.jams()) {
    const auto position = layout.scene_position(jam.at);
    if (!position) continue;
    const ImU32 colour = jam.stalled ? IM_COL32(255, 130, 200, 255) : kWarning;
    const double radius = std::max<double>(jam.radius, 8 / view.camera.pixels_per_metre());
    painter.ring(*position, radius, colour);
    painter.label(*position + (view.camera.in_3d ? glm::dvec3(0, 0, 2.5) : glm::dvec3(0, radius, 0)),
                  (jam.stalled ? "stall: " : "jam: ") + with_commas(jam.people), colour);
  }
  if (const std::optional<Sprite> person = app.analysis.selected()) person_marks(app, *person, painter);
  if (view.style.layer == render::Layer::kSight) {
    if (const auto position =
            layout.scene_position(view.style.viewpoint.value_or(layout.point_at(view.camera.target()))))
      painter.dot(*position, IM_COL32_WHITE);
  }
  if (!view.camera.in_3d) scale_bar(view.camera, em(app.panels_shown ? 3.2F : 1));
}

}  // namespace crowdsim::engine
