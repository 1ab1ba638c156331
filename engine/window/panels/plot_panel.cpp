#include <fmt/format.h>

#include "engine/window/panels/panels.h"
#include "render/palette.h"
#include "sim/core/text.h"

namespace crowdsim::engine {
namespace {

void plot(std::span<const LiveAnalysis::Series> all, float seconds, const char* unit) {
  float top = 1;
  for (const LiveAnalysis::Series& series : all) {
    for (const glm::vec2 point : series) top = std::max(top, point.y);
  }
  top = render::round_up(top);
  ImGui::TextDisabled("%s, up to %s, over %.0f s", unit, with_commas(static_cast<uint64_t>(top)).c_str(), seconds);
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImVec2 size{ImGui::GetContentRegionAvail().x, em(3)};
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(corner, {corner.x + size.x, corner.y + size.y}, kBehindGraph);
  for (size_t i = 0; i < all.size(); ++i) {
    for (const glm::vec2 point : all[i])
      list.PathLineTo({corner.x + size.x * point.x / seconds, corner.y + size.y * (1 - point.y / top)});
    list.PathStroke(packed(render::exit_colour(i)), 0, em(0.09F));
  }
  ImGui::Dummy(size);
}

}  // namespace

void plot_panel(const AppState& app) {
  const float seconds = render::round_up(std::max(static_cast<float>(app.playback().status().now.time()), 20.F));
  plot({&app.analysis.remaining(), 1}, seconds, "Remaining");
  const std::vector<LiveAnalysis::Series>& flows = app.analysis.flows();
  const std::vector<std::string>& names = app.world().measure_setup.line_names;
  if (names.empty() || flows.size() != names.size()) return;
  plot(flows, seconds, "Flow per s");
  for (size_t i = 0; i < names.size(); ++i)
    swatch(render::exit_colour(i), names[i], flows[i].empty() ? "" : fmt::format("{:.2f} /s", flows[i].back().y));
}

}  // namespace crowdsim::engine
