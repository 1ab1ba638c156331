// What the user can ask for. The menus, the keys and the help panel are all made from these lists.
#pragma once
#include <span>

#include "engine/window/app_state.h"

namespace crowdsim::engine {

struct MenuAction {
  std::string_view menu;
  const char* label;
  const char* key;  ///< As in Input::text, with letters in upper case; may be empty.
  void (*act)(Studio&);
  bool (*enabled)(const Studio&) = nullptr;

  [[nodiscard]] bool is_enabled(const Studio& studio) const { return enabled == nullptr || enabled(studio); }
  /// A failure becomes a notice.
  void run(Studio& studio) const {
    studio.session.guard([&] { act(studio); });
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
