#include "engine/window/actions.h"

#include "sim/io/files.h"

namespace crowdsim::engine {
namespace {

using Dialog = Studio::Dialog;

template <class Choice>
void cycle(Choice& choice, Choice last) {
  choice = static_cast<Choice>((static_cast<int>(choice) + 1) % (static_cast<int>(last) + 1));
}

void next_colour(Studio& s) {
  cycle(s.view.style.colour, render::ColourBy::kClothes);
  if (s.view.style.colour == render::ColourBy::kState && !s.world().script.active()) next_colour(s);
}

/// Through the floors, and the view of them all.
void change_floor(Studio& s, bool up) {
  const uint32_t floors = s.world().plan.floors();
  const uint32_t next = (s.view.style.floor.value_or(floors) + (up ? 1 : floors)) % (floors + 1);
  if (floors > 1) s.view.style.floor = next == floors ? std::nullopt : std::optional(next);
}

void skip(const Studio& s, double seconds) { s.playback().seek(s.playback().status().now.time() + seconds); }

void escape(Studio& s) {
  s.playback().interrupt();
  s.search.reset();
  if (s.editor.cancel()) return;
  s.choose(Tool::kLook);
  s.insight.choose({});
  s.session.notice = {};
}

void export_trace(Studio& s) {
  const std::filesystem::path file = free_file("json");
  write_whole(file, s.profiler.trace());
  s.session.tell("Saved " + file.string() + ", which Perfetto opens.");
}

bool not_recording(const Studio& s) { return !s.sharing.recording(); }

}  // namespace

std::span<const MenuAction> menu_actions() {
  static const std::vector<MenuAction> all{
      {"File", "Built-in scenes...", "G", [](Studio& s) { s.dialog = Dialog::kGallery; }},
      {"File", "Open...", "Ctrl+O",
       [](Studio& s) {
         s.file_name.clear();
         s.dialog = Dialog::kOpen;
       }},
      {"File", "Save", "Ctrl+S", [](Studio& s) { s.save(false); }},
      {"File", "Save as...", "Ctrl+Shift+S", [](Studio& s) { s.save(true); }},
      {"File", "Quit", "Q", [](Studio& s) { s.leave([&s] { s.quits = true; }); }},
      {"Edit", "Undo", "Ctrl+Z",
       [](Studio& s) {
         s.editor.selected.reset();
         s.session.undo();
       },
       [](const Studio& s) { return s.session.can_undo() || s.session.editing(); }},
      {"Edit", "Redo", "Ctrl+Y",
       [](Studio& s) {
         s.editor.selected.reset();
         s.session.redo();
       },
       [](const Studio& s) { return s.session.can_redo() || s.session.editing(); }},
      {"Edit", "Delete", "Delete", [](Studio& s) { s.editor.remove_selected(); },
       [](const Studio& s) { return s.editor.selected.has_value(); }},
      {"Edit", "Cancel", "Esc", escape},
      {"View", "Plan or 3D", "V", [](Studio& s) { s.view.camera.in_3d = !s.view.camera.in_3d; }},
      {"View", "Street level", "S", [](Studio& s) { s.go_to_street(); }},
      {"View", "Fit", "F", [](Studio& s) { s.view.fit(s.renderer); }},
      {"View", "Next colours", "C", next_colour},
      {"View", "Next layer", "L", [](Studio& s) { cycle(s.view.style.layer, render::Layer::kSight); }},
      {"View", "Floor up", "]", [](Studio& s) { change_floor(s, true); }},
      {"View", "Floor down", "[", [](Studio& s) { change_floor(s, false); }},
      {"View", "Follow the person", "T", [](Studio& s) { s.insight.follows = !s.insight.follows; },
       [](const Studio& s) { return s.insight.person().has_value(); }},
      {"View", "Hide or show panels", "H", [](Studio& s) { s.panels_shown = !s.panels_shown; }},
      {"Run", "Play or pause", "Space", [](Studio& s) { s.playback().paused = !s.playback().paused; }},
      {"Run", "One step", "N", [](Studio& s) { s.playback().step_once(); }},
      {"Run", "Back 5 s", "Left", [](Studio& s) { skip(s, -5); }},
      {"Run", "On 5 s", "Right", [](Studio& s) { skip(s, 5); }},
      {"Run", "Restart", "R", [](Studio& s) { s.session.restart(); }},
      {"Run", "Find the largest crowd", "B", [](Studio& s) { s.search.emplace(s.session); },
       [](const Studio& s) { return !s.search && !s.playback().is_replay(); }},
      {"Share", "Screenshot", "P", [](Studio& s) { s.sharing.take_screenshot(); }},
      {"Share", "Record MP4, or stop", "M",
       [](Studio& s) {
         s.sharing.recording() ? s.sharing.stop_video() : s.sharing.start_video("mp4", s.view.camera.pixels());
       }},
      {"Share", "Record GIF", "", [](Studio& s) { s.sharing.start_video("gif", s.view.camera.pixels()); },
       not_recording},
      {"Share", "Trace of the last frames", "", export_trace},
      {"Help", "Mouse and keys", "F1", [](Studio& s) { s.dialog = Dialog::kHelp; }},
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
