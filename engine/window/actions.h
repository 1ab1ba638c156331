// What the user can ask for. The menus, the keys and the help panel are all made from these lists.
#pragma once
#include <span>

#include "engine/window/app_state.h"

namespace crowdsim::engine {

struct MenuAction {
  std::string_view menu;
  const char* label;
  const char* key;  ///< As in Input::text, with letters in upper case; may be empty.
  void (*act)(AppState&);
  bool (*enabled)(const AppState&) = nullptr;

  [[nodiscard]] bool is_enabled(const AppState& app) const { return enabled == nullptr || enabled(app); }
  /// A failure becomes a notice.
  void run(AppState& app) const {
    app.session.guard([&] { act(app); });
  }
};
std::span<const MenuAction> menu_actions();

struct ToolInfo {
  Tool tool;
  const char* label;
  const char* key;
  const char* hint;
};
std::span<const ToolInfo> tools();

}  // namespace crowdsim::engine
