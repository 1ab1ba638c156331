// This header declares the overlay and its parts. Each adds its widgets to ImGui's current frame.
#pragma once
#include "engine/window/app_state.h"
#include "engine/window/panels/widgets.h"

namespace crowdsim::engine {

/// Returns the sidebar's width in pixels.
float sidebar_width();
void overlay(AppState& app);

// These lie round the scene or in front of it.
void menu_bar(AppState& app);
void tool_bar(AppState& app);
void timeline_bar(AppState& app);
void progress_panel(Loading& loading);
void dialogs(AppState& app);
void file_dialog(AppState& app);
void gallery_dialog(AppState& app);

// These are the sections of the sidebar.
void crowd_panel(AppState& app);
void view_panel(AppState& app);
void item_panel(AppState& app, const TableRef& ref);
void person_panel(AppState& app, const Sprite& person);
void plot_panel(const AppState& app);
void behaviour_panel(Playback& playback);
void door_panel(Playback& playback);
void frame_panel(AppState& app);
void model_panel(Session& session);

// These draw on the scene itself.
void scene_marks(AppState& app);
void edit_marks(const AppState& app);

}  // namespace crowdsim::engine
