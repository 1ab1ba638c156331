#include "engine/window/panels/panels.h"
#include "render/palette.h"
#include "sim/core/text.h"

namespace crowdsim::engine {
namespace {

/// Applies the number only on release, because placing millions of people takes longer than a frame.
void population_slider(Session& session) {
  int& held = *ImGui::GetStateStorage()->GetIntRef(ImGui::GetID("held"), -1);
  int count = held >= 0 ? held : static_cast<int>(session.playback().world().people());
  ImGui::SliderInt("people", &count, 1, static_cast<int>(std::clamp<uint64_t>(session.most_people(), 2, INT32_MAX / 2)),
                   "%d", ImGuiSliderFlags_Logarithmic);
  if (ImGui::IsItemDeactivatedAfterEdit()) session.set_population(static_cast<uint64_t>(std::max(count, 1)));
  held = ImGui::IsItemActive() || (held >= 0 && !session.idle()) ? count : -1;
  tooltip("In the whole scenario. Ctrl-click to type a number.");
}

}  // namespace

void crowd_panel(AppState& app) {
  constexpr size_t kMostListed = 8;
  const Statistics& now = app.playback().status().now;
  if (app.playback().is_replay()) return ImGui::Text("Replay: %s in the plan", count_of_people(now.remaining).c_str());
  if (app.world().crowds.empty()) return ImGui::TextDisabled("There is nobody yet.");
  population_slider(app.session);
  ImGui::Text("%s of %s arrived", with_commas(now.arrived).c_str(), with_commas(now.spawned).c_str());
  if (now.finished() && now.arrived > 0) {
    ImGui::Text("Clear after %.1f s", now.time());
  } else {
    ImGui::Text("Mean speed %.2f m/s", now.mean_speed);
  }
  if (now.no_route > 0) ImGui::Text("%s waiting with no route", with_commas(now.no_route).c_str());
  const std::vector<std::string>& names = app.world().goals.exit_names();
  for (size_t i = 0; i < std::min(now.exits.size(), kMostListed); ++i)
    swatch(render::exit_colour(i), names[i], with_commas(now.exits[i]));
  if (names.size() > kMostListed) ImGui::TextDisabled("and %zu more exits", names.size() - kMostListed);
}

}  // namespace crowdsim::engine
