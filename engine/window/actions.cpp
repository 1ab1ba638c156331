#include "engine/window/actions.h"

#include "sim/io/files.h"

namespace crowdsim::engine {
namespace {

using Dialog = AppState::Dialog;

template <class Choice>
void cycle(Choice& choice, Choice last) {
  choice = static_cast<Choice>((static_cast<int>(choice) + 1) % (static_cast<int>(last) + 1));
}

void next_colour(AppState& app) {
  cycle(app.view.style.colour, render::ColourBy::kClothes);
  if (app.view.style.colour == render::ColourBy::kState && !app.world().machine.active()) next_colour(app);
}

/// Cycles through the floors and the view of them all.
void change_floor(AppState& app, bool up) {
  const uint32_t floors = app.world().plan.floors();
  const uint32_t next = (app.view.style.floor.value_or(floors) + (up ? 1 : floors)) % (floors + 1);
  if (floors > 1) app.view.style.floor = next == floors ? std::nullopt : std::optional(next);
}

void skip(const AppState& app, double seconds) { app.playback().seek(app.playback().status().now.time() + seconds); }

void escape(AppState& app) {
  app.playback().interrupt();
  app.capacity_search.reset();
  if (app.editor.cancel()) return;
  app.choose(Tool::kLook);
  app.analysis.select({});
  app.session.notice = {};
}

void export_trace(AppState& app) {
  const std::filesystem::path file = unused_file_name("json");
  write_whole(file, app.profiler.trace());
  app.session.notify("Saved " + file.string() + ", which Perfetto opens.");
}

bool not_recording(const AppState& app) { return !app.capture.recording(); }

}  // namespace

std::span<const MenuAction> menu_actions() {
  static const std::vector<MenuAction> all{
      {"File", "Built-in scenes...", "G", [](AppState& app) { app.dialog = Dialog::kGallery; }},
      {"File", "Open...", "Ctrl+O",
       [](AppState& app) {
         app.file_name.clear();
         app.dialog = Dialog::kOpen;
       }},
      {"File", "Save", "Ctrl+S", [](AppState& app) { app.save(false); }},
      {"File", "Save as...", "Ctrl+Shift+S", [](AppState& app) { app.save(true); }},
      {"File", "Quit", "Q", [](AppState& app) { app.when_saved_or_discarded([&app] { app.quits = true; }); }},
      {"Edit", "Undo", "Ctrl+Z",
       [](AppState& app) {
         app.editor.selected.reset();
         app.session.undo();
       },
       [](const AppState& app) { return app.session.can_undo() || app.session.editing(); }},
      {"Edit", "Redo", "Ctrl+Y",
       [](AppState& app) {
         app.editor.selected.reset();
         app.session.redo();
       },
       [](const AppState& app) { return app.session.can_redo() || app.session.editing(); }},
      {"Edit", "Delete", "Delete", [](AppState& app) { app.editor.remove_selected(); },
       [](const AppState& app) { return app.editor.selected.has_value(); }},
      {"Edit", "Cancel", "Esc", escape},
      {"View", "Plan or 3D", "V", [](AppState& app) { app.view.camera.in_3d = !app.view.camera.in_3d; }},
      {"View", "Street level", "S", [](AppState& app) { app.go_to_street(); }},
      {"View", "Fit", "F", [](AppState& app) { app.view.fit(app.renderer); }},
      {"View", "Next colours", "C", next_colour},
      {"View", "Next layer", "L", [](AppState& app) { cycle(app.view.style.layer, render::Layer::kPressure); }},
      {"View", "Floor up", "]", [](AppState& app) { change_floor(app, true); }},
      {"View", "Floor down", "[", [](AppState& app) { change_floor(app, false); }},
      {"View", "Follow the person", "T",
       [](AppState& app) { app.analysis.camera_follows = !app.analysis.camera_follows; },
       [](const AppState& app) { return app.analysis.selected().has_value(); }},
      {"View", "Hide or show panels", "H", [](AppState& app) { app.panels_shown = !app.panels_shown; }},
      {"Run", "Play or pause", "Space", [](AppState& app) { app.playback().paused = !app.playback().paused; }},
      {"Run", "One step", "N", [](AppState& app) { app.playback().step_once(); }},
      {"Run", "Back 5 s", "Left", [](AppState& app) { skip(app, -5); }},
      {"Run", "On 5 s", "Right", [](AppState& app) { skip(app, 5); }},
      {"Run", "Restart", "R", [](AppState& app) { app.session.restart(); }},
      {"Run", "Find the largest crowd", "B", [](AppState& app) { app.capacity_search.emplace(app.session); },
       [](const AppState& app) { return !app.capacity_search && !app.playback().is_replay(); }},
      {"Share", "Screenshot", "P", [](AppState& app) { app.capture.take_screenshot(); }},
      {"Share", "Record MP4, or stop", "M",
       [](AppState& app) {
         app.capture.recording() ? app.capture.stop_video() : app.capture.start_video("mp4", app.view.camera.pixels());
       }},
      {"Share", "Record GIF", "", [](AppState& app) { app.capture.start_video("gif", app.view.camera.pixels()); },
       not_recording},
      {"Share", "Trace of the last frames", "", export_trace},
      {"Help", "Mouse and keys", "F1", [](AppState& app) { app.dialog = Dialog::kHelp; }},
  };
  return all;
}

std::span<const ToolInfo> tools() {
  static const std::vector<ToolInfo> all{
      {Tool::kLook, "Look", "1", "Drag to move about. Click a person."},
      {Tool::kMove, "Move", "2", "Drag a corner, an edge or a whole thing. Click it to see its keys."},
      {Tool::kWall, "Wall", "3", "Drag, or click both ends. Shift turns snapping off."},
      {Tool::kDoor, "Door", "4", "Drag across an opening, or along a wall that you drew."},
      {Tool::kExit, "Exit", "5", "Drag a rectangle, or click."},
      {Tool::kCrowd, "Crowd", "6", "Drag a rectangle, or click: 1.5 people per m²."},
      {Tool::kSource, "Source", "7", "Drag a rectangle, or click: 1 person a second."},
      {Tool::kLine, "Line", "8", "Drag a line that counts who crosses it."},
      {Tool::kArea, "Area", "9", "Drag a rectangle in which density and speed are measured."},
      {Tool::kBrush, "Brush", "0", "Paint people."},
      {Tool::kEraser, "Erase", "-", "Paint over people to remove them."},
  };
  return all;
}

}  // namespace crowdsim::engine
