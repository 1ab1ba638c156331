// These lists hold all that the user can ask for. The menus, the keys and the help dialog are made from them.
#pragma once
#include <span>

#include "engine/window/app_state.h"

namespace crowdsim::engine {

/// Describes one entry of a menu.
struct MenuAction {
  std::string_view menu;
  const char* label;
  const char* key;  ///< It is spelled as Input::text is, with letters in upper case, and may be empty.
  void (*act)(AppState&);
  bool (*enabled)(const AppState&) = nullptr;

  [[nodiscard]] bool is_enabled(const AppState& app) const { return enabled == nullptr || enabled(app); }
  /// Does the action, and shows a failure as a notice.
  void run(AppState& app) const {
    app.session.notify_on_error([&] { act(app); });
  }
};
std::span<const MenuAction> menu_actions();

/// Describes one button of the tool bar.
struct ToolInfo {
  Tool tool;
  const char* label;
  const char* key;
  const char* hint;
};
/// Returns the tools in the order of the enum Tool.
std::span<const ToolInfo> tools();

}  // namespace crowdsim::engine
