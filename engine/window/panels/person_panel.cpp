#include "engine/window/panels/panels.h"

namespace crowdsim::engine {

void person_panel(AppState& app, const Sprite& person) {
  const World& world = app.world();
  ImGui::Text("Number %u, at %s", person.id() + 1, world.plan.describe(person.at).c_str());
  ImGui::Text("Speed: %.2f m/s", length(person.velocity()));
  if (person.goal() < world.goals.keys().size()) {
    if (world.machine.active())
      ImGui::Text("State: %s", world.machine.states().names()[world.goals.keys()[person.goal()].state].c_str());
    ImGui::Text("Goal: %s", goal_name(world, person.goal()).c_str());
  }
  const std::vector<Point>& route = app.analysis.route();
  double metres = 0;
  for (size_t i = 1; i < route.size(); ++i)
    metres += length(world.plan.atlas().folded(route[i]) - world.plan.atlas().folded(route[i - 1]));
  if (metres > 0) ImGui::Text("Route: %.0f m to go", metres);
  ImGui::Checkbox("Follow", &app.analysis.camera_follows);
}

}  // namespace crowdsim::engine
