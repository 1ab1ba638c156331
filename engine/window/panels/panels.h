// The overlay and its parts. Each adds its widgets to ImGui's current frame.
#pragma once
#include "engine/window/panels/widgets.h"
#include "engine/window/app_state.h"

namespace crowdsim::engine {

/// In pixels.
float sidebar_width();
void overlay(Studio& studio);

// Round the scene.
void menu_bar(Studio& studio);
void tool_bar(Studio& studio);
void timeline_bar(Studio& studio);
void progress_panel(Loading& loading);
void dialogs(Studio& studio);
void file_dialog(Studio& studio);
void gallery_dialog(Studio& studio);

// In the sidebar.
void crowd_panel(Studio& studio);
void view_panel(Studio& studio);
void item_panel(Studio& studio, const TableRef& ref);
void person_panel(Studio& studio, const Sprite& person);
void plot_panel(const Studio& studio);
void behaviour_panel(Playback& playback);
void door_panel(Playback& playback);
void frame_panel(Studio& studio);
void model_panel(Session& session);

// On the scene.
void scene_marks(Studio& studio);
void edit_marks(const Studio& studio);

}  // namespace crowdsim::engine
