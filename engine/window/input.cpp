#include "engine/window/input.h"

#include <imgui.h>

#include "engine/window/actions.h"
#include "engine/window/panels/widgets.h"

namespace crowdsim::engine {

void Controls::handle(const std::vector<Input>& inputs) {
  const ImGuiIO& io = ImGui::GetIO();
  const bool free = !io.WantCaptureMouse;
  for (const Input& input : inputs) {
    if (input.kind == Input::kClose) on_key("Q");
    if (input.kind == Input::kKey && input.text == "Esc" && std::exchange(app_.dialog, {}) != AppState::Dialog::kNone)
      continue;
    if (input.kind == Input::kKey && !io.WantTextInput && app_.dialog == AppState::Dialog::kNone) on_key(input.text);
    if (input.kind == Input::kDrop) app_.open(input.text);
    if (input.kind == Input::kMotion) on_motion(input);
    if (input.kind == Input::kRelease) on_release(input);
    if (input.kind != Input::kPress || !free || held_) continue;
    held_ = input;
    dragged_ = false;
    pixel_ = input.pixel;
    if (const std::optional<Pointer> pointer = pointer_at(input); pointer && input.primary && edits())
      app_.editor.press(*pointer);
  }
  if (free && io.MouseWheel != 0) app_.view.camera.zoom(std::pow(1.25, io.MouseWheel), pixel_);
}

void Controls::on_key(const std::string& key) {
  for (const ToolInfo& tool : tools()) {
    if (key == tool.key) app_.choose(tool.tool);
  }
  const std::string meant = key == "Ctrl+Shift+Z" ? "Ctrl+Y" : key == "?" ? "F1" : key == "Ctrl+Q" ? "Q" : key;
  for (const MenuAction& action : menu_actions()) {
    if (meant == action.key && action.is_enabled(app_)) action.run(app_);
  }
}

std::optional<Pointer> Controls::pointer_at(const Input& input) {
  const render::Camera& camera = app_.view.camera;
  const std::optional<glm::dvec2> position = camera.position_at(input.pixel);
  if (!position) return {};
  const double distance = camera.in_3d ? glm::distance(camera.eye(), glm::dvec3(*position, camera.target().z)) : 1;
  return Pointer{*position + app_.origin(), in_pixels(em(0.5F)) * distance / camera.focal(), !input.shift,
                 app_.view.style.floor.value_or(0)};
}

void Controls::on_motion(const Input& input) {
  render::Camera& camera = app_.view.camera;
  const glm::dvec2 moved = input.pixel - std::exchange(pixel_, input.pixel);
  if (edits() && (!held_ || held_->primary)) {
    if (const std::optional<Pointer> pointer = pointer_at(input)) app_.editor.move(*pointer);
    return;
  }
  if (!held_) return;
  dragged_ = dragged_ || glm::distance(input.pixel, held_->pixel) > 4;
  if (camera.in_3d && held_->primary != held_->shift)
    return camera.set_angles(camera.angles() + moved * glm::dvec2(0.25, -0.25));
  camera.pan(moved);
  if (dragged_) app_.analysis.camera_follows = false;
}

void Controls::on_release(const Input& input) {
  if (!held_ || held_->primary != input.primary) return;
  held_.reset();
  if (!input.primary) return;
  if (edits()) {
    const std::optional<Pointer> pointer = pointer_at(input);
    return pointer ? app_.editor.release(*pointer) : static_cast<void>(app_.editor.cancel());
  }
  if (dragged_) return;
  View& view = app_.view;
  app_.layout().bind(view.camera);
  if (view.style.layer != render::Layer::kSight) return app_.analysis.select(app_.renderer.people().pick(input.pixel));
  if (const std::optional<glm::dvec2> position = view.camera.position_at(input.pixel))
    view.style.viewpoint = app_.layout().point_at(*position);
}

}  // namespace crowdsim::engine
