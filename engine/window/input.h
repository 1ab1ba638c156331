#pragma once
#include "engine/window/app_state.h"
#include "engine/window/window.h"

namespace crowdsim::engine {

/// Acts on the mouse and the keys that the panels do not take.
class Controls {
 public:
  explicit Controls(AppState& app) : app_(app) {}
  void handle(const std::vector<Input>& inputs);

 private:
  void on_key(const std::string& key);
  void on_motion(const Input& input);
  void on_release(const Input& input);
  /// Returns the point of the plan under the mouse, or nothing if the mouse is above the horizon.
  std::optional<Pointer> pointer_at(const Input& input);
  [[nodiscard]] bool edits() const { return app_.editor.tool() != Tool::kLook; }

  AppState& app_;
  std::optional<Input> held_;  ///< This is the press of the button that is down.
  bool dragged_ = false;
  glm::dvec2 pixel_{0};
};

}  // namespace crowdsim::engine
