#include "engine/window/actions.h"

#include "sim/io/files.h"

namespace crowdsim::engine {
namespace {

using Dialog = AppState::Dialog;

template <class Choice>
void cycle(Choice& choice, Choice last) {
  choice = static_cast<Choice>((static_cast<int>(choice) + 1) % (static_cast<int>(last) + 1));
}

void next_colour(AppState& s) {
  cycle(s.view.style.colour, render::ColourBy::kClothes);
  if (s.view.style.colour == render::ColourBy::kState && !s.world().machine.active()) next_colour(s);
}

/// Cycles through the floors and the view of them all.
void change_floor(AppState& s, bool up) {
  const uint32_t floors = s.world().plan.floors();
  const uint32_t next = (s.view.style.floor.value_or(floors) + (up ? 1 : floors)) % (floors + 1);
  if (floors > 1) s.view.style.floor = next == floors ? std::nullopt : std::optional(next);
}

void skip(const AppState& s, double seconds) { s.playback().seek(s.playback().status().now.time() + seconds); }

void escape(AppState& s) {
  s.playback().interrupt();
  s.search.reset();
  if (s.editor.cancel()) return;
  s.choose(Tool::kLook);
  s.analysis.choose({});
  s.session.notice = {};
}

void export_trace(AppState& s) {
  const std::filesystem::path file = free_file("json");
  write_whole(file, s.profiler.trace());
  s.session.tell("Saved " + file.string() + ", which Perfetto opens.");
}

bool not_recording(const AppState& s) { return !s.capture.recording(); }

}  // namespace

std::span<const MenuAction> menu_actions() {
  static const std::vector<MenuAction> all{
      {"File", "Built-in scenes...", "G", [](AppState& s) { s.dialog = Dialog::kGallery; }},
      {"File", "Open...", "Ctrl+O",
       [](AppState& s) {
         s.file_name.clear();
         s.dialog = Dialog::kOpen;
       }},
      {"File", "Save", "Ctrl+S", [](AppState& s) { s.save(false); }},
      {"File", "Save as...", "Ctrl+Shift+S", [](AppState& s) { s.save(true); }},
      {"File", "Quit", "Q", [](AppState& s) { s.leave([&s] { s.quits = true; }); }},
      {"Edit", "Undo", "Ctrl+Z",
       [](AppState& s) {
         s.editor.selected.reset();
         s.session.undo();
       },
       [](const AppState& s) { return s.session.can_undo() || s.session.editing(); }},
      {"Edit", "Redo", "Ctrl+Y",
       [](AppState& s) {
         s.editor.selected.reset();
         s.session.redo();
       },
       [](const AppState& s) { return s.session.can_redo() || s.session.editing(); }},
      {"Edit", "Delete", "Delete", [](AppState& s) { s.editor.remove_selected(); },
       [](const AppState& s) { return s.editor.selected.has_value(); }},
      {"Edit", "Cancel", "Esc", escape},
      {"View", "Plan or 3D", "V", [](AppState& s) { s.view.camera.in_3d = !s.view.camera.in_3d; }},
      {"View", "Street level", "S", [](AppState& s) { s.go_to_street(); }},
      {"View", "Fit", "F", [](AppState& s) { s.view.fit(s.renderer); }},
      {"View", "Next colours", "C", next_colour},
      {"View", "Next layer", "L", [](AppState& s) { cycle(s.view.style.layer, render::Layer::kSight); }},
      {"View", "Floor up", "]", [](AppState& s) { change_floor(s, true); }},
      {"View", "Floor down", "[", [](AppState& s) { change_floor(s, false); }},
      {"View", "Follow the person", "T", [](AppState& s) { s.analysis.follows = !s.analysis.follows; },
       [](const AppState& s) { return s.analysis.person().has_value(); }},
      {"View", "Hide or show panels", "H", [](AppState& s) { s.panels_shown = !s.panels_shown; }},
      {"Run", "Play or pause", "Space", [](AppState& s) { s.playback().paused = !s.playback().paused; }},
      {"Run", "One step", "N", [](AppState& s) { s.playback().step_once(); }},
      {"Run", "Back 5 s", "Left", [](AppState& s) { skip(s, -5); }},
      {"Run", "On 5 s", "Right", [](AppState& s) { skip(s, 5); }},
      {"Run", "Restart", "R", [](AppState& s) { s.session.restart(); }},
      {"Run", "Find the largest crowd", "B", [](AppState& s) { s.search.emplace(s.session); },
       [](const AppState& s) { return !s.search && !s.playback().is_replay(); }},
      {"Share", "Screenshot", "P", [](AppState& s) { s.capture.take_screenshot(); }},
      {"Share", "Record MP4, or stop", "M",
       [](AppState& s) {
         s.capture.recording() ? s.capture.stop_video() : s.capture.start_video("mp4", s.view.camera.pixels());
       }},
      {"Share", "Record GIF", "", [](AppState& s) { s.capture.start_video("gif", s.view.camera.pixels()); },
       not_recording},
      {"Share", "Trace of the last frames", "", export_trace},
      {"Help", "Mouse and keys", "F1", [](AppState& s) { s.dialog = Dialog::kHelp; }},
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
